// A chart as a file for a paper or a slide: light, on white, under its title and over its notes.

// A file cannot reach the page's web font, and labels measured in one font overflow in another.
const FILE_FONT = 'Arial, "Liberation Sans", Helvetica, sans-serif';
const FILE_MARGIN = 20;
const FILE_WIDTH = 760; // The least, so that labels leave room for the marks.

function svgElement(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

function wrappedLines(text, font, width) {
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font });
  const lines = [];
  for (const word of text.match(/\S{1,40}\s*/gu) ?? []) {
    if (lines.length && ruler.measureText(lines.at(-1) + word).width <= width) lines[lines.length - 1] += word;
    else lines.push(word);
  }
  return lines;
}

async function chartSvg({ figure, title, note, signature }, width) {
  const { data, layout } = structuredClone(figure);
  layout.template.layout.font.family = FILE_FONT;
  const image = await Plotly.toImage({ data, layout }, { format: "svg", width, height: layout.height, imageDataOnly: true });
  const plot = new DOMParser().parseFromString(image, "image/svg+xml").documentElement;

  const parts = [svgElement("title", {}, title), svgElement("rect", { width: "100%", height: "100%", fill: "#ffffff" })];
  let y = FILE_MARGIN;
  const write = (text, size, weight, fill) => {
    const look = { "font-family": FILE_FONT, "font-size": size, "font-weight": weight, fill };
    for (const line of wrappedLines(text, `${weight} ${size}px ${FILE_FONT}`, width)) {
      parts.push(svgElement("text", { x: FILE_MARGIN, y: y + size, ...look }, line));
      y += Math.round(1.4 * size);
    }
    y += 6;
  };
  write(title, 16, "bold", "#1b2130");
  parts.push(svgElement("g", { transform: `translate(${FILE_MARGIN} ${y})` }, ...plot.children));
  y += layout.height + 10;
  write(note, 11, "normal", "#5c6578");
  write(signature, 9, "normal", "#5c6578");
  const size = { width: width + 2 * FILE_MARGIN, height: y + FILE_MARGIN - 10 };
  const svg = svgElement("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}` }, ...parts);
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

async function rasterised(svg, scale) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(scale * image.width, scale * image.height);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

export async function saveChart(plot, payload, format) {
  const svg = await chartSvg(payload, Math.max(plot.clientWidth, FILE_WIDTH));
  const href = URL.createObjectURL(format === "png" ? await rasterised(svg, 3) : svg);
  Object.assign(document.createElement("a"), { href, download: `${payload.file}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
