// The second half of a double click would act again, or on whatever the first half put there.
(() => {
  if (window.singleClicks) return;
  window.singleClicks = true;
  const DOWNLOADS = '[data-testid="stDownloadButton"] button';
  const ACTIONS = `[class*="st-key-do-"] button, ${DOWNLOADS}`;
  let last = { timeStamp: -Infinity };
  addEventListener("click", (click) => {
    if (!click.isTrusted) return;
    const near = Math.hypot(click.clientX - last.clientX, click.clientY - last.clientY) < 8;
    if (near && (click.timeStamp - last.timeStamp < 500 || click.detail > 1)) {
      click.stopImmediatePropagation();
      click.preventDefault();
    } else {
      last = click.target.closest(ACTIONS) ? click : { timeStamp: -Infinity };
    }
  }, true);

  // A box sends its text when it is left. A download that is clicked then must wait for the answer.
  let edited = null, sent = -Infinity;
  addEventListener("input", (edit) => (edited = edit.target), true);
  addEventListener("focusout", (left) => {
    if (left.target === edited) sent = left.timeStamp;
    edited = null;
  }, true);
  addEventListener("click", async (click) => {
    const button = click.target.closest(DOWNLOADS);
    if (!button || !click.isTrusted || click.timeStamp - sent > 1000) return;
    click.stopImmediatePropagation();
    const label = button.textContent, app = document.querySelector(".stApp");
    do await new Promise((wake) => setTimeout(wake, 400));
    while (app.dataset.testScriptState !== "notRunning");
    [...document.querySelectorAll(DOWNLOADS)].find((each) => each.textContent === label)?.click();
  }, true);
})();
