const URL_WEIGHT = 23;
const EMOJI = /\p{RGI_Emoji}/gv;
const LIGHT = /[\0-\u10FF\u2000-\u200D\u2010-\u201F\u2032-\u2037]/u;
/** The server knows every top-level domain. Without a scheme, only the commonest count here. */
const LINK =
  /(?<![\w@#$./-])(?:https?:\/\/[\w-]+(?:\.[\w-]+)+|(?:[a-z\d-]+\.)+(?:com|org|net|edu|gov|io|dev|app))\b(?::\d+)?(?:[/?](?:[!-~]*[\w/=#&+-])?)?/gi;

/**
 * The length that counts against the limit: most alphabets weigh 1, CJK and emoji 2, and a link 23.
 * @param {string} text
 */
export function weightedLength(text) {
  const plain = text.normalize("NFC").replace(LINK, "x".repeat(URL_WEIGHT)).replace(EMOJI, "xx");
  return [...plain].reduce((length, point) => length + (LIGHT.test(point) ? 1 : 2), 0);
}
