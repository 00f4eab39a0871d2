// Plotly for charts that change in place. Streamlit keeps its own copy to itself.
function loadPlotly() {
  return (window.ownPlotly ??= new Promise((loaded) => {
    const script = Object.assign(document.createElement("script"), { src: "own-plotly.js" });
    script.onload = () => loaded(window.Plotly);
    script.onerror = () => (delete window.ownPlotly, loaded());
    document.head.append(script);
  }));
}

// Plotly takes tens of milliseconds a drawing, which a phone or a run on this machine would miss.
// So only the latest figure is drawn, once it is in view, and after a rest that grows with its cost.
const REST = 4; // times a drawing's cost: the lesser of the last two, since the first is dear
const LONGEST_REST = 5000; // milliseconds

function plot(holder, traces, layout) {
  holder.wanted = { traces, layout };
  if (!holder.lookout) {
    holder.lookout = new IntersectionObserver((seen) => ((holder.isInView = seen.at(-1).isIntersecting), drawLatest(holder)));
    holder.lookout.observe(holder);
  }
  drawLatest(holder);
}

async function drawLatest(holder) {
  if (holder.isBusy || !holder.isInView) return;
  holder.isBusy = true;
  const Plotly = await loadPlotly();
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  const figure = holder.wanted, began = performance.now();
  let hasDrawn = false;
  try {
    hasDrawn = Plotly && holder.isConnected && await drawFigure(Plotly, holder, figure);
  } finally {
    const cost = performance.now() - began, usual = Math.min(cost, holder.cost ?? 0);
    if (hasDrawn) holder.cost = cost;
    setTimeout(() => {
      holder.isBusy = false;
      if (holder.wanted !== figure) drawLatest(holder);
    }, Math.min(LONGEST_REST, REST * usual));
  }
}

// In the page's own colours and type size. The hover stays. Returns whether anything changed.
async function drawFigure(Plotly, holder, { traces, layout }) {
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
  if (holder.drawn === (holder.drawn = JSON.stringify([traces, themed]))) return false;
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
  return true;
}

