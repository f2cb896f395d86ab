import { formatShare } from "./format.js";
import { channelsOf, colourOf } from "./theme.js";

/** A panel that has, for each slice of a row, the share of each colour. @param {Timeline} timeline @param {Panel} panel @returns {Content} */
export function binContent({ keys, bins, gap }, panel) {
  const bytes = Uint8Array.from(atob(panel.bins ?? ""), (letter) => letter.charCodeAt(0));
  const channels = keys.length + 1;
  const picture = document.createElement("canvas");

  /** The mean shares of some slices. @param {number} row @param {number} first @param {number} end @param {Float32Array} shares */
  function mean(row, first, end, shares) {
    shares.fill(0);
    for (let at = (row * bins + first) * channels; at < (row * bins + end) * channels; at++) shares[at % channels] += bytes[at] / 255 / (end - first);
    return shares;
  }

  /** Stacks the colours in a column, mixing those that share a pixel. @param {ImageData} image @param {number} x @param {number} bottom @param {number} height @param {Float32Array} shares @param {number[][]} colours */
  function stack(image, x, bottom, height, shares, colours) {
    for (let level = 0; level < height; level++) {
      let [below, red, green, blue, cover] = [0, 0, 0, 0, 0];
      for (let i = 0; i < colours.length; below += height * shares[i++]) {
        const part = Math.min(level + 1, below + height * shares[i]) - Math.max(level, below);
        if (part <= 0) continue;
        red += part * colours[i][0];
        green += part * colours[i][1];
        blue += part * colours[i][2];
        cover += part;
      }
      const at = 4 * ((bottom - 1 - level) * image.width + x);
      image.data[at] = red / cover;
      image.data[at + 1] = green / cover;
      image.data[at + 2] = blue / cover;
      image.data[at + 3] = 255 * cover;
    }
  }

  return {
    draw({ context, from, to, top, width, rowHeight, barHeight, x }) {
      const [first, end] = [Math.floor(from * bins), Math.min(Math.ceil(to * bins), bins)];
      const perColumn = Math.ceil((end - first) / width);
      const [height, bar] = [Math.round(rowHeight), Math.round(barHeight)];
      const image = new ImageData(Math.ceil((end - first) / perColumn), height * panel.rows.length);
      const [colours, ink, shares] = [keys.map((key) => channelsOf(colourOf(key.colour))), channelsOf(colourOf("ink")), new Float32Array(channels)];
      const line = Math.max(1, Math.min(height - bar - 1, Math.round(4 * uPlot.pxRatio)));
      for (let column = 0; column < image.width; column++) {
        const critical = panel.rows.map((_, row) => {
          mean(row, first + column * perColumn, Math.min(first + (column + 1) * perColumn, end), shares);
          stack(image, column, row * height + bar, bar, shares, colours);
          return shares[keys.length];
        });
        const most = Math.max(...critical);
        for (const [row, share] of critical.entries()) {
          for (let y = Math.min(bar, height - line), left = line; left > 0 && share > 0; y++, left--) {
            image.data.set([...ink, (255 * share) / most], 4 * ((row * height + y) * image.width + column));
          }
        }
      }
      [picture.width, picture.height] = [image.width, image.height];
      picture.getContext("2d")?.putImageData(image, 0, 0);
      context.imageSmoothingEnabled = false;
      const [begin, finish] = [x(first / bins), x((first + image.width * perColumn) / bins)];
      context.drawImage(picture, begin, top, finish - begin, rowHeight * panel.rows.length);
    },
    describe(row, time) {
      const bin = Math.min(Math.floor(time * bins), bins - 1);
      const shares = mean(row, bin, bin + 1, new Float32Array(channels));
      const parts = keys.map((key, i) => ({ name: key.name, share: shares[i] }));
      const busy = parts.reduce((sum, part) => sum + part.share, 0);
      const all = [...parts, { name: gap, share: 1 - busy }].sort((a, b) => b.share - a.share);
      all.push({ name: "On the critical path", share: shares[keys.length] });
      return busy === 0 ? [] : all.filter((part) => part.share > 0.015).map((part) => `${part.name}: ${formatShare(Math.round(100 * part.share) / 100)}`);
    },
  };
}
