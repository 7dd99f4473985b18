export function shippingCents(totalCents) {
  if (totalCents < 0) throw new RangeError("the total is negative");
  return totalCents > 5000 ? 0 : 499;
}
