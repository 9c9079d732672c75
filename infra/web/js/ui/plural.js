/**
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
export function nounFor(count, one, many = `${one}s`) {
  return count === 1 ? one : many;
}

/**
 * Such as "1 reply" and "1,200 replies".
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
export function counted(count, one, many) {
  return `${count.toLocaleString()} ${nounFor(count, one, many)}`;
}
