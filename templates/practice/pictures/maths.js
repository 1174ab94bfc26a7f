// The arithmetic behind the moving pictures. Tests compare it with quizgen.engine.

export const sum = (xs) => xs.reduce((total, x) => total + x, 0);
export const dot = (a, b) => sum(a.map((x, at) => x * b[at]));
export const add = (a, b) => a.map((x, at) => x + b[at]);
export const transpose = (A) => A[0].map((_, column) => A.map((row) => row[column]));
export const multiply = (A, B) => A.map((row) => transpose(B).map((column) => dot(row, column)));
export const largestAt = (xs) => xs.indexOf(Math.max(...xs));
export const isSame = (a, b) => a.every((x, at) => Math.abs(x - b[at]) < 1e-9);

export function renormalise(xs) {
  return xs.map((x) => x / sum(xs));
}

export function softmax(scores) {
  return renormalise(scores.map((score) => Math.exp(score - Math.max(...scores))));
}

/** One head. Words are rows. */
export function attention(Q, K, V, { causal = false, scale = K[0].length ** -0.5 } = {}) {
  const scores = Q.map((query, row) =>
    K.map((key, column) => (causal && column > row ? -Infinity : dot(query, key) * scale)),
  );
  const weights = scores.map(softmax);
  return { scores, weights, output: multiply(weights, V) };
}

/** A vector in the plane, turned anticlockwise by `angle` radians. */
export function rotate([x, y], angle) {
  return [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
}

export function layerNorm(xs) {
  const centred = xs.map((x) => x - sum(xs) / xs.length);
  return centred.map((x) => x / Math.sqrt(dot(centred, centred) / xs.length + 1e-5));
}
