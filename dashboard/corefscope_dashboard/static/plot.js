// A chart, with the links of its points.

import { follow } from "./address.js";
import { drawChart } from "./engine/chart.js";
import { fill } from "./html.js";

let drawn = null;

// Charts wait for Plotly and then take turns, so that the first shows before the others are drawn.
export function inTurn(draw) {
  drawn ??= new Promise((onload, onerror) => {
    const src = "./assets/plotly.min.js";
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
  const pause = () => new Promise((resume) => setTimeout(resume));
  drawn = drawn.then(draw).catch(reportError).then(pause);
}

export default function ({ parentElement, data }) {
  const root = fill(parentElement.querySelector(".cs-root"), data.html);
  const plot = root.querySelector(".cs-plot");
  plot.style.height = `${data.chart.figure.layout.height}px`;
  inTurn(() => plot.isConnected && drawChart(root, data.chart, follow));
  return () => {
    plot.resizer?.disconnect();
    window.Plotly?.purge(plot);
  };
}
