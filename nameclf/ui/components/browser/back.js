// Streamlit overwrites the address as one types. A name that was left to stand gets an entry of its
// own in the history, so that Back returns to it.
(() => {
  if (window.namesInHistory) return;
  window.namesInHistory = true;
  let typed = -Infinity;
  const inBox = (event) => event.target.matches?.(".st-key-name input");
  addEventListener("keydown", (key) => inBox(key) && key.key === "Enter" && (typed = -Infinity), true);
  addEventListener("beforeinput", (edit) => {
    if (!inBox(edit)) return;
    const { value, selectionStart, selectionEnd } = edit.target;
    const stood = edit.timeStamp - typed > 1000 || selectionEnd - selectionStart === value.length;
    if (value && stood && new URLSearchParams(location.search).get("name") === value) {
      history.pushState({}, "", location.href);
    }
    typed = edit.timeStamp;
  }, true);

  // On leaving a page, Streamlit first adds an entry for that page with its box emptied.
  const push = history.pushState.bind(history);
  const nameIn = (url) => new URL(url).searchParams.get("name");
  let leaving = -Infinity;
  addEventListener("click", (click) => click.target.closest("a[href]") && (leaving = click.timeStamp), true);
  history.pushState = (state, unused, address) => {
    const url = new URL(address, location);
    if (url.pathname !== location.pathname) leaving = -Infinity;
    else if (performance.now() - leaving < 5000) return;
    else if (!nameIn(url)) return history.replaceState(state, unused, address);
    push(state, unused, address);
  };

  // A link to an answer names its model too. Set from the server, that would be one more entry.
  setInterval(() => {
    const model = document.querySelector('[class*="st-key-answering-"]')?.className.match(/st-key-answering-(\S+)/)[1];
    const url = new URL(location);
    if (model && nameIn(url)) url.searchParams.set("model", model);
    else url.searchParams.delete("model");
    if (model && url.search !== location.search) history.replaceState(history.state, "", url);
  }, 200);
})();
