package provider

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/upjet/v2/pkg/terraform"

	"github.com/typedref/typedref/internal/testkit/corpus"
	"github.com/typedref/typedref/internal/testkit/manual"
	"github.com/typedref/typedref/internal/testkit/testmod"
	"github.com/typedref/typedref/pkg/direct"
)

func TestTheTemplatesFlagsAndVariablesSayTheSame(t *testing.T) {
	want := options{
		debug: true, leaderElection: true, changeLogs: true, changeLogsSocket: "/s", sync: time.Minute, poll: 2 * time.Minute,
		pollStateMetric: 3 * time.Minute, maxReconcileRate: 4, metricsAddress: "0", healthAddress: "0", terraformVersion: "1.2.3",
		webhook:     webhookOptions{certs: "/c", port: 5},
		requirement: terraform.ProviderRequirement{Source: "acme/t", Version: "4.5.6"},
		plugin:      direct.Options{Processes: direct.DefaultProcesses, Idle: direct.DefaultIdle},
	}
	const line = "-d -l -s 1m --poll 2m --poll-state-metric=3m --max-reconcile-rate 4 --enable-changelogs --changelogs-socket-path=/s " +
		"--no-enable-management-policies --no-enable-secret-cache --metrics-bind-address=0 --health-probe-bind-addr=0 " +
		"--terraform-version=1.2.3 --terraform-provider-source=acme/t --terraform-provider-version=4.5.6 --certs-dir=/c --webhook-port=5"
	if got, err := (Provider{}).parse(strings.Fields(line), io.Discard); err != nil || got != want {
		t.Errorf("the flags give %+v, %v", got, err)
	}

	const environment = "PROVIDER_DEBUG=true LEADER_ELECTION=true PROVIDER_SYNC=1m PROVIDER_POLL=2m PROVIDER_POLL_STATE_METRIC=3m " +
		"PROVIDER_MAX_RECONCILE_RATE=4 ENABLE_CHANGE_LOGS=true CHANGELOGS_SOCKET_PATH=/s ENABLE_MANAGEMENT_POLICIES=false " +
		"ENABLE_SECRET_CACHE=false METRICS_BIND_ADDRESS=0 HEALTH_PROBE_BIND_ADDRESS=0 TERRAFORM_VERSION=1.2.3 " +
		"TERRAFORM_PROVIDER_SOURCE=acme/t TERRAFORM_PROVIDER_VERSION=4.5.6 TLS_SERVER_CERTS_DIR=/c WEBHOOK_PORT=5"
	for setting := range strings.FieldsSeq(environment) {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	if got, err := (Provider{}).parse(nil, io.Discard); err != nil || got != want {
		t.Errorf("the variables give %+v, %v", got, err)
	}
	got, err := Provider{}.parse([]string{"--no-debug", "--enable-secret-cache", "--terraform-native-provider-path=/p"}, io.Discard)
	if err != nil || got.debug || !got.secretCache || got.plugin.Path != "/p" {
		t.Errorf("both give %+v, %v", got, err)
	}

	t.Setenv("PROVIDER_POLL", "often")
	_, err = Provider{}.parse(nil, io.Discard)
	if err == nil || !strings.Contains(err.Error(), `PROVIDER_POLL is "often": set it as you would --poll, which is 10m0s`) {
		t.Errorf("got %v", err)
	}
}

func TestTheReferenceHasEveryVariable(t *testing.T) {
	page := testmod.Read(t, corpus.Checkout(), manual.Configuration)
	for name, variable := range variables() {
		_, row, _ := strings.Cut(page, "\n| `--"+name+"`")
		row, _, _ = strings.Cut(row, "\n")
		if !strings.Contains(row, "| `"+variable+"` |") {
			t.Errorf("the row of --%s lacks %s", name, variable)
		}
	}
}
