// The routes, read from the OpenAPI description.

export const JOBS = {
  any: "Any model",
  trajectories: "Trajectories",
  decisions: "Decisions",
  activities: "Activities",
  bots: "Bots",
  strategy: "Strategy",
};
const JOB_OF_TAG = {
  trajectory: "trajectories",
  decision: "decisions",
  activity: "activities",
  bot: "bots",
  strategy: "strategy",
};
// The calls that record rows share one tag.
const JOB_OF_ENDING = { episodes: "activities", tracks: "bots", matches: "strategy" };

export function routesOf({ paths, components }) {
  const resolved = (node, within = []) => {
    if (Array.isArray(node)) return node.map((each) => resolved(each, within));
    if (node === null || typeof node !== "object") return node;
    const { $ref, ...rest } = node;
    const own = Object.fromEntries(
      Object.entries(rest).map(([key, each]) => [key, resolved(each, within)]),
    );
    if (!$ref || within.includes($ref)) return own;
    return { ...resolved(components.schemas[$ref.split("/").pop()], [...within, $ref]), ...own };
  };
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) =>
      routeOf(method.toUpperCase(), path, resolved(operation)),
    ),
  );
}

function routeOf(
  method,
  path,
  { summary, description = "", tags, parameters = [], requestBody, responses },
) {
  const call = summary.toLowerCase().replaceAll(" ", "_");
  const ending = method === "POST" ? path.split("/").pop() : "";
  const job = JOB_OF_TAG[tags[0]] ?? JOB_OF_ENDING[ending] ?? "any";
  const body = schemaOf(requestBody);
  const fields = [
    ...parameters.map(({ name, required, schema, in: place }) => ({
      name,
      required,
      schema,
      place,
    })),
    ...fieldsOf(body),
  ];
  const answer = fieldsOf(schemaOf(responses[200]));
  const id = ending && path.includes("{") ? ending : call;
  return {
    id,
    method,
    path,
    call,
    ending,
    job,
    description,
    parameters,
    hasBody: Boolean(body),
    fields,
    answer,
  };
}

const schemaOf = (message) => message?.content?.["application/json"]?.schema;

/** Of an object, or of the objects in a list. */
export function fieldsOf(schema) {
  const choices = (schema?.anyOf ?? [schema]).map((each) => each?.items ?? each);
  const { properties = {}, required = [] } = choices.find((each) => each?.properties) ?? {};
  return Object.entries(properties).map(([name, each]) => ({
    name,
    required: required.includes(name),
    schema: each,
  }));
}
