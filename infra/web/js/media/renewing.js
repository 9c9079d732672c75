/** A new URL that fails this soon has not expired, so asking for another is no use. */
const SHORTEST_LIFE_MS = 30_000;

/**
 * Gives a picture or a video a new URL when its own fails, as it does once it has expired.
 * @param {HTMLImageElement | HTMLVideoElement} element
 * @param {() => Promise<string | undefined> | undefined} renew
 * @param {() => void} giveUp
 */
export function renewOnFailure(element, renew, giveUp) {
  let renewedAt = 0;
  element.addEventListener("error", async () => {
    const url = Date.now() - renewedAt > SHORTEST_LIFE_MS && (await renew());
    if (!url) return giveUp();
    renewedAt = Date.now();
    if (element instanceof HTMLVideoElement) resume(element, url);
    else element.src = url;
  });
}

/**
 * A video is fetched in parts, so its URL can expire halfway through.
 * @param {HTMLVideoElement} video
 * @param {string} url
 */
function resume(video, url) {
  const { currentTime, paused } = video;
  Object.assign(video, { src: url, currentTime, autoplay: !paused });
}
