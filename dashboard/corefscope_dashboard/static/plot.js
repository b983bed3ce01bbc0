function plotlyLoaded() {
  window.corefscopePlotly ??= new Promise((onload, onerror) => {
    const src = "./assets/plotly.min.js";
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
  return window.corefscopePlotly;
}

export default function ({ parentElement, data }) {
  const root = mount(parentElement, data.html);
  const plot = root.querySelector(".cs-plot");
  plot.style.height = `${data.chart.figure.layout.height}px`;
  plotlyLoaded().then(() => plot.isConnected && drawChart(root, data.chart, openAddress));
  return () => {
    plot.resizer?.disconnect();
    window.Plotly?.purge(plot);
  };
}
