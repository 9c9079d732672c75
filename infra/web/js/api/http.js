/** API Gateway gives up after 30 s. */
const PATIENCE_MS = 35_000;

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if there was no answer.
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** What was asked for is missing or hidden, so trying again is no use. */
export class Unavailable extends Error {}

/**
 * @param {string} method
 * @param {string} url
 * @param {object} [body]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<any>}
 */
export async function fetchJson(method, url, body, headers = {}) {
  const response = await fetch(url, {
    method,
    headers: body ? { ...headers, "content-type": "application/json" } : headers,
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => {
    throw new ApiError("The server cannot be reached.", 0);
  });
  const json = await response.json().catch(() => undefined);
  if (response.ok && json) return json;
  const cause = json?.detail ?? json?.message ?? `The answer (HTTP ${response.status}) is not Flockline's.`;
  throw new ApiError(cause, response.status);
}
