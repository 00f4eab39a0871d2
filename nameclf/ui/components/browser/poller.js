// Asks a yes-or-no question of the server, one request at a time, and reruns its fragment on a yes.
const PAUSE = 1500;

export default function ({ data, parentElement, setTriggerValue }) {
  parentElement.stopPolling?.();
  let timer, stopped = false;
  async function ask() {
    const answer = await fetch(data.url, { signal: AbortSignal.timeout(10000) })
      .then((response) => response.json())
      .catch(() => false);
    if (stopped) return;
    timer = setTimeout(ask, PAUSE);
    if (answer === true) setTriggerValue("yes", true);
  }
  timer = setTimeout(ask, PAUSE);
  return (parentElement.stopPolling = () => {
    stopped = true;
    clearTimeout(timer);
  });
}
