// Answers the page's requests off its thread. client.js sends the next one only after the answer to the last.

import { init } from "./bitlathe/index.js";
import * as requests from "./requests.js";

const handlers = new Map(Object.entries(requests));

addEventListener("message", async ({ data: { name, values } }) => {
  try {
    await init();
    postMessage({ answer: await handlers.get(name)(...values) });
  } catch (error) {
    // After a trap the WebAssembly must not be used again, so the page replaces this worker.
    const isFatal = error instanceof WebAssembly.RuntimeError;
    postMessage({ error: isFatal ? `The job stopped, probably for lack of memory (${error.message}).` : error.message, isFatal });
  }
});
