// A blurhash is a picture's first few cosine waves, as digits in base 83.

import { h } from "../ui/dom.js";

const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz#$%*+,-.:;=?@[]^_{|}~";
/** The browser smooths it when it stretches it. */
const SIDE = 16;

/** @param {string} hash */
export function blurCanvas(hash) {
  const waves = wavesOf(hash);
  const image = new ImageData(SIDE, SIDE);
  for (let pixel = 0; pixel < SIDE * SIDE; pixel++) {
    const [x, y] = [(Math.PI * (pixel % SIDE)) / SIDE, (Math.PI * Math.floor(pixel / SIDE)) / SIDE];
    const light = (/** @type {number} */ channel) =>
      waves.reduce(
        (sum, { across, down, colour }) =>
          sum + (colour[channel] ?? 0) * Math.cos(across * x) * Math.cos(down * y),
        0,
      );
    image.data.set([...[0, 1, 2].map(light).map(toSrgb), 255], 4 * pixel);
  }
  const canvas = h("canvas", { width: SIDE, height: SIDE, ariaHidden: "true" });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/** @param {string} hash */
function wavesOf(hash) {
  /** @type {(start: number, length: number) => number} */
  const number = (start, length) =>
    [...hash.slice(start, start + length)].reduce((sum, digit) => 83 * sum + DIGITS.indexOf(digit), 0);
  const [columns, rows] = [(number(0, 1) % 9) + 1, Math.floor(number(0, 1) / 9) + 1];
  const strongest = (number(1, 1) + 1) / 166;
  const average = [16, 8, 0].map((shift) => toLinear((number(2, 4) >> shift) & 255));
  const colourOf = (/** @type {number} */ packed) =>
    [19 * 19, 19, 1]
      .map((unit) => ((Math.floor(packed / unit) % 19) - 9) / 9)
      .map((root) => root * Math.abs(root) * strongest);
  return Array.from({ length: columns * rows }, (_, index) => ({
    across: index % columns,
    down: Math.floor(index / columns),
    colour: index === 0 ? average : colourOf(number(4 + 2 * index, 2)),
  }));
}

/** @param {number} byte */
function toLinear(byte) {
  const share = byte / 255;
  return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
}

/** @param {number} light */
function toSrgb(light) {
  return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
}
