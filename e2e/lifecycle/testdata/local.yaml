version: 2.9.0
sdk: Framework
kinds:
  local_file:
    forProvider: {filename: "${dir}/plain", content: first}
    edit: {content: second}
    replace: true
    look: ${dir}/plain
    has: second
  local_sensitive_file:
    forProvider: {filename: "${dir}/sensitive", contentSecretRef: hush-first}
    edit: {contentSecretRef: hush-second}
    replace: true
    look: ${dir}/sensitive
    has: hush-second
