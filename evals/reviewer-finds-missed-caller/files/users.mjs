const users = new Map([[1, { address: "1 Mill Lane" }]]);

export function findUser(id) {
  return users.get(id) ?? null;
}
