// Reloads the page when its file has changed. A page that is a plain file may not read files, but it
// may load itself into a frame, and that copy tells it which version the file now has.
"use strict";
{
  const { version } = document.currentScript?.dataset ?? {};
  if (window.name === "version") {
    parent.postMessage(version, "*");
    stop();
  } else {
    /** @type {HTMLIFrameElement | undefined} */
    let probe;
    addEventListener("message", ({ source, data }) => {
      if (source !== probe?.contentWindow || data === version) return;
      // The event lets the page keep the moves that have been played.
      dispatchEvent(new Event("rewritten"));
      location.reload();
    });
    setInterval(() => {
      probe?.remove();
      probe = Object.assign(document.createElement("iframe"), { name: "version", hidden: true, src: `?${Date.now()}` });
      document.body?.append(probe);
    }, 700);
  }
}
