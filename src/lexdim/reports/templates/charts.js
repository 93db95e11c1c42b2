// The charts are designed for a printed page. On a narrower screen they are laid out again.
function narrowed(figure, room) {
  const MARGINS = 110, LINE = Math.floor(room / 8);
  if ((figure.spec ?? figure).width * (figure.columns ?? (figure.facet?.column ? 2 : 1)) + MARGINS <= room) return figure;
  const wrapped = (text) => text.match(new RegExp(`\\S.{0,${LINE}}(?=\\s|$)|\\S+`, "g")) ?? text;
  const isPhone = room < 600;
  const chart = JSON.parse(JSON.stringify(figure), (key, value) => {
    if (isPhone && (key === "x" || key === "title")) {
      for (const part of ["title", "text"]) if (typeof value?.[part] === "string") value[part] = wrapped(value[part]);
    }
    return isPhone && key === "mark" && value?.type === "text" ? { ...value, fontSize: 8 } : value;
  });
  chart.config = { ...chart.config, legend: { ...chart.config?.legend, orient: "bottom", columns: isPhone ? 3 : 0 } };
  if (chart.facet?.column && !chart.facet.row) chart.facet = { row: chart.facet.column };
  if (chart.spec) {
    chart.spec.width = Math.min(chart.spec.width, room - MARGINS - 50);
    if (chart.columns) chart.columns = 1;
  } else Object.assign(chart, { width: room, autosize: { type: "fit-x", contains: "padding" } });
  return chart;
}

function drawCharts(figures) {
  const MENU = 40;  // pixels, for the button that saves a chart
  const options = { renderer: "canvas", actions: { export: true, source: false, compiled: false, editor: false }, scaleFactor: 3 };
  for (const [name, figure] of Object.entries(figures)) {
    const place = document.getElementById(name), chart = place.appendChild(document.createElement("div"));
    // The wheel scrolls the page. A pinch on a touchpad comes as the wheel with Ctrl.
    place.addEventListener("wheel", (event) => { if (!event.ctrlKey && !event.metaKey) event.stopPropagation(); }, { capture: true, passive: true });
    if (figure.params?.some(({ bind }) => bind === "scales")) {
      place.appendChild(document.createElement("figcaption")).textContent = "To zoom, hold Ctrl or ⌘ and turn the wheel. Drag to move, and double-click to reset.";
    }
    const room = place.clientWidth - (place.clientWidth < 600 ? 0 : MENU);
    vegaEmbed(chart, narrowed(figure, room), { ...options, downloadFileName: name }).then(() => { place.dataset.drawn = "yes"; });
  }
}
