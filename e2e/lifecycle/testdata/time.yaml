version: 0.14.0
sdk: Framework
kinds:
  time_offset:
    forProvider: {baseRfc3339: "2020-01-01T00:00:00Z", offsetDays: 1}
    edit: {offsetDays: 2}
    shows: {rfc3339: "2020-01-03T00:00:00Z"}
  time_rotating: {forProvider: {rotationDays: 1}, edit: {rotationDays: 2}}
  time_sleep: {forProvider: {createDuration: 1s}, edit: {destroyDuration: 1s}}
  time_static: {forProvider: {triggers: {round: first}}, edit: {triggers: {round: second}}, replace: true}
