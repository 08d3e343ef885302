prefix: postgresql
module: example.com/provider-crossplane
resources:
  postgresql_role: {kind: Role, shortGroup: ""}
  postgresql_database:
    kind: Database
    shortGroup: ""
    references:
      owner: {terraformName: postgresql_role, attribute: name}
  postgresql_grant:
    kind: Grant
    shortGroup: ""
    references:
      database: {terraformName: postgresql_database, attribute: name}
      schema: {terraformName: postgresql_schema, attribute: name} # That kind is never activated.
  postgresql_schema: {kind: Schema, shortGroup: ""}
