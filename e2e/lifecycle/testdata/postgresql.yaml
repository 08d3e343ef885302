version: 1.26.0
sdk: SDKv2
given:
  source: {resource: postgresql_database, forProvider: {name: source}}
  first: {resource: postgresql_publication, forProvider: {name: first, database: "${source.name}"}}
  second: {resource: postgresql_publication, forProvider: {name: second, database: "${first.database}"}}
  # A subscription cannot make its slot on its own server.
  slot: {resource: postgresql_replication_slot, forProvider: {name: subscribed, database: "${second.database}", plugin: pgoutput}}
kinds:
  postgresql_database:
    forProvider: {name: made}
    edit: {connectionLimit: 7}
    look: select datconnlimit from pg_database where datname = 'made'
    has: "7"
  postgresql_default_privileges:
    forProvider: {database: postgres, schema: defaults, owner: postgres, role: reader, objectType: table, privileges: [SELECT]}
    edit: {privileges: [SELECT, UPDATE]}
    look: select defaclacl from pg_default_acl
    has: reader=rw/
  postgresql_extension:
    forProvider: {name: pg_trgm, version: "1.5"}
    edit: {version: "1.6"}
    look: select extversion from pg_extension where extname = 'pg_trgm'
    has: "1.6"
  postgresql_function:
    forProvider: {name: answer, returns: integer, language: plpgsql, arg: [{name: i, type: integer}], body: "BEGIN RETURN i; END;"}
    edit: {body: "BEGIN RETURN 42; END;"}
    look: select prosrc from pg_proc where proname = 'answer'
    has: "42"
  postgresql_grant:
    forProvider: {database: postgres, schema: granted, role: reader, objectType: table, objects: [items], privileges: [SELECT]}
    edit: {privileges: [SELECT, UPDATE]}
    look: select privilege_type from information_schema.table_privileges where grantee = 'reader' order by 1
    has: UPDATE
  postgresql_grant_role:
    forProvider: {role: member, grantRole: reader}
    edit: {withAdminOption: true}
    replace: true
    look: select admin_option from pg_auth_members where member = 'member'::regrole
    has: t
  postgresql_physical_replication_slot:
    forProvider: {name: physical_first}
    edit: {name: physical_second}
    replace: true
    look: select slot_type from pg_replication_slots where slot_name = '${self.name}'
  postgresql_publication:
    forProvider: {name: made, tables: [public.published]}
    edit: {publishParam: [insert]}
    look: select pubinsert, pubupdate from pg_publication where pubname = 'made'
    has: t|f
  postgresql_replication_slot:
    forProvider: {name: logical_first, plugin: pgoutput}
    edit: {name: logical_second}
    replace: true
    look: select slot_type from pg_replication_slots where slot_name = '${self.name}'
  postgresql_role:
    forProvider: {name: made, login: true, passwordWoSecretRef: hush-first}
    edit: {passwordWoSecretRef: hush-second}
    look: select rolpassword from pg_authid where rolname = 'made'
  postgresql_schema:
    forProvider: {name: made}
    edit: {owner: member}
    look: select nspowner::regrole from pg_namespace where nspname = 'made'
    has: member
  postgresql_server:
    forProvider: {serverName: made, fdwName: inert, options: {round: first}}
    edit: {options: {round: second}}
    look: select srvoptions from pg_foreign_server where srvname = 'made'
    has: second
  postgresql_subscription:
    forProvider:
      name: made
      conninfoSecretRef: host=127.0.0.1 port=${port} dbname=source user=postgres password=${password}
      publications: [first]
      createSlot: false
      slotName: ${slot.name}
    edit: {publications: [second]}
    replace: true
    look: select subpublications from pg_subscription where subname = 'made'
    has: second
  postgresql_user_mapping:
    forProvider: {serverName: mapped, userName: mapped, options: {round: first}}
    edit: {options: {round: second}}
    look: select umoptions from pg_user_mappings where usename = 'mapped'
    has: second
cannot:
  Needs a label provider, and PostgreSQL's only one needs SELinux: [postgresql_security_label]
