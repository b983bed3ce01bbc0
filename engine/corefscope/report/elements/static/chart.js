// Draws what `chart_payload` describes: in the page's theme, by mouse and keyboard, and as a file.

import { saveChart } from "./chart-file.js";
import { isDark } from "./theme.js";

const COLOUR_KEY = /color/i;
const SPAN_COLOUR = /(?<=<span style="color:)#[0-9a-f]{6}/gi;

function recoloured(value, colours, isColour = false) {
  const swap = (colour) => colours[colour.toLowerCase()] ?? colour;
  if (typeof value === "string") return isColour ? swap(value) : value.replace(SPAN_COLOUR, swap);
  if (Array.isArray(value)) return value.map((item) => recoloured(item, colours, isColour));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, recoloured(item, colours, COLOUR_KEY.test(key))]),
  );
}

function stepThroughPoints(plot, links, open) {
  const all = plot.data.flatMap((trace, curveNumber) =>
    trace.hoverinfo === "skip" || !["bar", "scatter"].includes(trace.type) || !Array.isArray(trace.x)
      ? []
      : trace.x.map((_, pointNumber) => ({ curveNumber, pointNumber, href: links[curveNumber][pointNumber] })),
  );
  const linked = all.filter((point) => point.href);
  const points = linked.length ? linked : all;
  points.sort((a, b) => a.pointNumber - b.pointNumber);
  plot.tabIndex = points.length ? 0 : -1;
  let at = 0;
  const point = () => {
    const { curveNumber, pointNumber } = points[at];
    const trace = plot.data[curveNumber];
    const subplot = (trace.xaxis ?? "x") + (trace.yaxis ?? "y");
    Plotly.Fx.unhover(plot); // Else Plotly puts off a quick second hover, and the old label is read.
    Plotly.Fx.hover(plot, [{ curveNumber, pointNumber }], subplot);
    const lines = [...plot.querySelectorAll(".hovertext text")].flatMap((text) => [...text.childNodes]);
    plot.nextElementSibling.textContent = lines.map((line) => line.textContent).join(". ");
  };
  plot.onfocus = () => points.length && plot.matches(":focus-visible") && point();
  plot.onblur = () => Plotly.Fx.unhover(plot);
  plot.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (!points.length || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (!step) return points[at].href && open(points[at].href);
    at = (at + step + points.length) % points.length;
    point();
  };
  return (points.length ? ". Arrow keys step" : "") + (linked.length ? "; Enter opens" : "");
}

// Plotly hears of no click on the figure beside a bar, or on a row's labels. D3 keeps their data.
function linkOfText(plot, links, { clientX: x, clientY: y }) {
  const text = [...plot.querySelectorAll(".bartext, .yaxislayer-above text, .overaxes-above text")].find((each) => {
    const box = each.getBoundingClientRect();
    return box.left - 4 <= x && x <= box.right + 4 && box.top <= y && y <= box.bottom;
  });
  const point = text?.closest(".point");
  if (point) return links[point.closest(".trace").__data__[0].trace.index][point.__data__.i];
  if (!text?.closest(".ytick, .y2tick")) return undefined;
  const row = text.__data__;
  const inRow = (at) => (typeof at === "number" ? Math.abs(at - row.x) < 0.5 : at === row.text);
  return plot.data.flatMap((trace, curve) => links[curve].filter((_, at) => inRow(trace.y?.[at]))).find(Boolean);
}

// `figure` holds a .cs-plot and buttons with data-format; `open` follows a point's address.
async function drawChart(figure, payload, open) {
  const plot = figure.querySelector(".cs-plot");
  const { data, layout } = recoloured(payload.figure, isDark(figure) ? payload.dark : {});
  await Plotly.react(plot, data, layout, { displayModeBar: false, doubleClick: false, showTips: false });

  const target = (event) => payload.links[event.points[0].curveNumber]?.[event.points[0].pointNumber];
  for (const name of ["plotly_click", "plotly_hover", "plotly_unhover"]) plot.removeAllListeners(name);
  let ofMark, ofText; // The links under the pointer.
  const point = () => plot.classList.toggle("cs-pointing", Boolean(ofText || ofMark));
  plot.on("plotly_click", (event) => !ofText && target(event) && open(target(event)));
  plot.on("plotly_hover", (event) => point((ofMark = target(event))));
  plot.on("plotly_unhover", () => point((ofMark = undefined)));
  plot.onpointermove = (event) => point((ofText = linkOfText(plot, payload.links, event)));
  plot.onpointerdown = (event) => {
    ofText = event.button === 0 && linkOfText(plot, payload.links, event);
    // Plotly covers the page while a button is down, so the release is heard on the window.
    const href = ofText;
    const release = (up) => linkOfText(plot, payload.links, up) === href && open(href);
    if (href) addEventListener("pointerup", release, { once: true });
  };
  plot.setAttribute("aria-label", payload.title + stepThroughPoints(plot, payload.links, open));
  for (const button of figure.querySelectorAll("[data-format]")) {
    button.onclick = () => saveChart(plot, payload, button.dataset.format);
  }
  plot.resizer ??= new ResizeObserver(() => {
    const changed = plot.clientWidth && Math.abs(plot.clientWidth - plot._fullLayout.width) > 1;
    if (changed) Plotly.relayout(plot, { width: plot.clientWidth });
  });
  plot.resizer.observe(plot);
}
