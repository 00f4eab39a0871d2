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
})();
