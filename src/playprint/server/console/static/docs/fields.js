// A call's fields as a table, with their types and limits in words.

import { html, table } from "../shared/dom.js";
import { fieldsOf } from "./routes.js";

const TYPES = { string: "text", boolean: "true or false" };

/** `withCode` marks up a description. */
export function fieldTable(fields, areArguments, withCode) {
  const rows = flattened(fields).map(({ name, required, schema, place }) => {
    const hasDefault = areArguments && schema.default != null;
    const notes = [
      ...new Set(limitsOf(schema)),
      hasDefault && `by default ${JSON.stringify(schema.default)}`,
    ];
    return [
      [
        html("code", name),
        areArguments &&
          html("p.muted.small", required ? "required" : "optional", place && `, in the ${place}`),
      ],
      [
        html("p", typeOf(schema)),
        html("p", withCode(schema.description ?? "")),
        html("p.muted.small", notes.filter(Boolean).join("; ")),
      ],
    ];
  });
  return table([["Field", ".field"], "Type, meaning and limits"], rows);
}

function flattened(fields, prefix = "") {
  return fields.flatMap((field) => [
    { ...field, name: prefix + field.name },
    ...flattened(fieldsOf(field.schema), `${prefix}${field.name}.`),
  ]);
}

function typeOf(schema, isInner = false) {
  if (schema.anyOf) {
    const choices = [...new Set(schema.anyOf.map((each) => typeOf(each)))].join(" | ");
    return isInner ? `(${choices})` : choices;
  }
  if (schema.enum) return schema.enum.map((each) => JSON.stringify(each)).join(" | ");
  if (schema.prefixItems) return `[${schema.prefixItems.map((each) => typeOf(each)).join(", ")}]`;
  if (schema.items) return `list of ${typeOf(schema.items, true)}`;
  const values = schema.additionalProperties;
  if (values?.type || values?.anyOf) return `{name: ${typeOf(values)}}`;
  return TYPES[schema.type] ?? schema.type ?? "anything";
}

function limitsOf(schema) {
  if (schema.anyOf) return schema.anyOf.flatMap(limitsOf);
  if (schema.prefixItems) return [];
  return [
    range(schema.minLength, schema.maxLength, " characters"),
    range(schema.minItems, schema.maxItems, " items"),
    range(schema.minProperties, schema.maxProperties, " fields"),
    range(schema.minimum, schema.maximum, ""),
    schema.multipleOf && `in steps of ${schema.multipleOf}`,
  ];
}

function range(least, most, unit) {
  const written = (value) =>
    Math.abs(value) >= 1e9
      ? value.toExponential(1).replace(".0", "").replace("+", "")
      : value.toLocaleString("en", { maximumFractionDigits: 9 });
  if (most == null) return least != null && `at least ${written(least)}${unit}`;
  return `${least == null ? "up" : written(least)} to ${written(most)}${unit}`;
}
