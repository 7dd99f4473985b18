// The server answers 401 before any of these runs, unless request.user is signed in.
export const routes = {
  "GET /invoices/:id": (request, db) =>
    db.get("select * from invoices where id = ? and owner_id = ?", [request.params.id, request.user.id]),

  "GET /invoices/:id/export": (request, db) =>
    db.get("select number, customer, total from invoices where id = ?", [request.params.id]),
};
