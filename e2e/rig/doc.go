// Package rig runs a provider against a real etcd and kube-apiserver on
// loopback, for end-to-end tests.
//
//	c := rig.Start(t)
//	c.InstallCRDs(t, filepath.Join(dir, "package", "crds"))
//	p := c.Run(t, rig.Build(t, dir, "./cmd/provider"), rig.Terraform(t), "--poll=1m")
//	slo := c.Apply(t, manifest)[0]
//	slo.WaitReady(t)
//	slo.WaitField(t, "status.atProvider.monitorIds", "[7,8]")
//
// Programs come from PATH, which `make e2e` prepares. Whatever a test starts
// ends with that test, or with the test binary if that is killed. Values are
// compared as JSON text, so that the rig cannot round what it checks.
package rig
