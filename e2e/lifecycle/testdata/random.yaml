version: 3.9.0
sdk: Framework
kinds:
  random_bytes: {forProvider: {length: 8}, edit: {length: 16}, replace: true}
  random_id: {forProvider: {byteLength: 8}, edit: {prefix: second-}, replace: true}
  random_integer:
    forProvider: {min: 1, max: 1000}
    edit: {min: 2000, max: 2000}
    shows: {result: 2000}
    replace: true
  random_password: {forProvider: {length: 16}, edit: {length: 24, special: false}, replace: true}
  random_pet: {forProvider: {length: 2}, edit: {prefix: second}, replace: true}
  random_shuffle:
    forProvider: {input: [a, b, c]}
    edit: {input: [d, e]}
    shows: {result: [d, e]}
    replace: true
  random_string: {forProvider: {length: 16}, edit: {length: 24}, replace: true}
  random_uuid: &uuid {forProvider: {keepers: {round: first}}, edit: {keepers: {round: second}}, replace: true}
  random_uuid4: *uuid
  random_uuid7: *uuid
