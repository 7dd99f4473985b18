export async function placeOrder(db, mailer, order) {
  const id = await db.transaction((tx) => tx.insert("orders", order));
  await mailer.send(order.email, `Order ${id} is confirmed`);
  return id;
}
