# Needs organization.yaml, a Team named admins and a CustomRole named releaser.
apiVersion: org.github.m.crossplane.io/v1alpha1
kind: Ruleset
metadata: {namespace: default, name: protect-main}
spec:
  forProvider:
    name: protect-main
    target: branch
    enforcement: active
    rules:
      - deletion: true
    bypassActors:
      - actorType: Team
        bypassMode: always
        actorIdRef: {name: admins} # Team is the default kind.
      - actorType: RepositoryRole
        bypassMode: always
        actorIdRef: {kind: CustomRole, name: releaser}
    conditions:
      - refName:
          - {include: ["~DEFAULT_BRANCH"], exclude: ["refs/heads/tmp"]}
        # GitHub gets 555, then api's repo_id.
        repositoryId: [555]
        repositoryIdRefs:
          - name: api
