// `db.get` returns a row or undefined. `db.run` returns { changes }, the number of rows that it changed.
export const routes = {
  "GET /notes/:id": async ({ params, user }, db) => {
    const note = await db.get("select id, text from notes where id = ? and owner_id = ?", [params.id, user.id]);
    return note ? { status: 200, body: note } : { status: 404, body: { error: "not_found" } };
  },
};
