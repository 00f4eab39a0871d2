// Plotly for charts that change in place. Streamlit keeps its own copy to itself.
function loadPlotly() {
  return (window.ownPlotly ??= new Promise((loaded) => {
    const script = Object.assign(document.createElement("script"), { src: "own-plotly.js" });
    script.onload = () => loaded(window.Plotly);
    script.onerror = () => delete window.ownPlotly;
    document.head.append(script);
  }));
}

// In the page's own colours and type size. Only the latest figure is drawn, and the hover stays.
async function plot(holder, traces, layout) {
  const figure = (holder.wanted = { traces, layout });
  const Plotly = await loadPlotly();
  if (holder.wanted !== figure || !holder.isConnected) return;
  const style = getComputedStyle(holder), grid = "rgba(128,138,146,.18)", clear = "rgba(0,0,0,0)";
  const size = 0.75 * parseFloat(getComputedStyle(document.documentElement).fontSize);
  const themed = {
    ...structuredClone(layout),
    font: { color: style.color, family: style.fontFamily, size },
    hoverlabel: { bgcolor: style.getPropertyValue("--st-background-color"), bordercolor: grid },
    paper_bgcolor: clear,
    plot_bgcolor: clear,
    uirevision: "kept",
  };
  for (const name of Object.keys(themed).filter((name) => /^[xy]axis/.test(name))) {
    themed[name] = { gridcolor: grid, zeroline: false, showgrid: name[0] === "y", spikethickness: 1, ...themed[name] };
  }
  const drawing = Plotly.react(holder, traces, themed, { displayModeBar: false });
  const at = holder.pointer;
  if (at) Plotly.Fx.hover(holder, { clientX: at.x, clientY: at.y, target: at.target }, at.target.dataset.subplot);
  if (!holder.watcher) {
    holder.onpointermove = ({ clientX: x, clientY: y, target }) => (holder.pointer = target.dataset?.subplot && { x, y, target });
    holder.onpointerleave = () => (holder.pointer = null);
    holder.watcher = new ResizeObserver(() => holder.offsetWidth && Plotly.Plots.resize(holder));
    holder.watcher.observe(holder);
  }
  await drawing;
}

