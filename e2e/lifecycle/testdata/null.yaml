version: 3.3.0
sdk: Framework
kinds:
  null_resource: {forProvider: {triggers: {round: first}}, edit: {triggers: {round: second}}, replace: true}
