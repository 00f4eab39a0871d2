// Streamlit rebuilds a Plotly chart whenever its figure changes, and it is blank for a few frames.
// A chart that changes several times a second would flicker, so its last picture covers the gap.
(() => {
  if (window.steadyCharts) return;
  window.steadyCharts = true;
  const KEYS = ["monitor-loss", "monitor-accuracy", "runs-loss", "runs-accuracy"];
  const charts = new Map(KEYS.map((key) => [key, {}]));

  function cover(key, last, changes) {
    const holder = document.querySelector(`.st-key-${key}`);
    const plot = holder?.querySelector(".js-plotly-plot");
    const drawn = plot?.querySelector(".xtick") && plot.style.visibility !== "hidden";
    if (!holder || drawn) last.picture?.remove();
    if (!holder) last.picture = null;
    else if (drawn) {
      if (changes.some((change) => plot.contains(change.target))) last.picture = plot.cloneNode(true);
    } else if (last.picture && !last.picture.isConnected) {
      const { left, top, width } = holder.getBoundingClientRect();
      last.picture.style.cssText = `position:fixed;left:${left}px;top:${top}px;width:${width}px`;
      last.picture.inert = true;
      holder.closest(".stApp").append(last.picture);
    }
  }

  new MutationObserver((changes) => charts.forEach((last, key) => cover(key, last, changes))).observe(document.body, {
    childList: true,
    subtree: true,
  });
})();
