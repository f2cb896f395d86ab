// The change from screen to paper and back. The style sheet cannot reach into a canvas, so the charts are drawn anew.

let isOnPaper = false;

export function isPrinting() {
  return isOnPaper;
}

/** Sends "mediumchange" to the document whenever isPrinting changes. */
export function setUpPrinting() {
  /** @param {boolean} toPaper */
  function change(toPaper) {
    if (toPaper === isOnPaper) return;
    isOnPaper = toPaper;
    document.dispatchEvent(new Event("mediumchange"));
  }

  addEventListener("beforeprint", () => change(true));
  addEventListener("afterprint", () => change(false));
  matchMedia("print").addEventListener("change", (event) => change(event.matches));
}
