// Sends requests to the worker, one at a time. Each request says all that its answer depends on.

let worker;
let running;
/** The requests that have not been sent, in order. */
let waiting = [];

function startWorker() {
  // Only a worker that starts from a blob inherits the page's content security policy.
  const source = `import ${JSON.stringify(new URL("worker.js", import.meta.url))};`;
  const started = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), { type: "module" });
  started.addEventListener("message", ({ data }) => finish(data));
  started.addEventListener("error", () => finish({ error: "The page's worker failed to run.", isFatal: true }));
  return started;
}

function finish({ answer, error, isFatal }) {
  if (isFatal) {
    worker.terminate();
    worker = undefined;
  }
  if (error === undefined) running?.resolve(answer);
  else running?.reject(new Error(error));
  running = undefined;
  sendNext();
}

function sendNext() {
  if (running || waiting.length === 0) return;
  running = waiting.shift();
  worker ??= startWorker();
  worker.postMessage(running.message);
}

/** Calls the function `name` of requests.js in the worker. */
export function ask(name, ...values) {
  return new Promise((resolve, reject) => {
    waiting.push({ message: { name, values }, resolve, reject });
    sendNext();
  });
}

/** Drops the requests with these names. Their promises never settle, so nothing outdated is ever shown. */
export function cancel(...names) {
  const isDropped = (request) => names.includes(request.message.name);
  waiting = waiting.filter((request) => !isDropped(request));
  if (running && isDropped(running)) running.resolve = running.reject = () => {};
}

/** Asks in place of any earlier request with this name. */
export function askInstead(name, ...values) {
  cancel(name);
  return ask(name, ...values);
}
