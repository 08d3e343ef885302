package naming_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gobuffalo/flect"
	"github.com/google/go-cmp/cmp"

	"github.com/typedref/typedref/internal/naming"
)

// wantNames takes pairs such as dns_zone=dns/Zone, and the names of further resources.
func wantNames(t *testing.T, pairs string, others ...string) {
	t.Helper()
	want := map[string]string{}
	for pair := range strings.FieldsSeq(pairs) {
		resource, name, _ := strings.Cut(pair, "=")
		want["acme_"+resource] = name
	}

	chosen := naming.Choose("acme", append(others, slices.Collect(maps.Keys(want))...))

	got := map[string]string{}
	for resource := range want {
		got[resource] = strings.TrimPrefix(chosen[resource].Group+"/"+chosen[resource].Kind, "/")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestChoose(t *testing.T) {
	for rule, pairs := range map[string]string{
		"a lone name is whole":    "ssh_key=SSHKey replication_slot=ReplicationSlot kiln=Kiln",
		"a service is a group":    "mail_domain=mail/Domain mail_alias=mail/Alias kiln=Kiln",
		"a service of many words": "cold_store_vault=coldstore/Vault cold_store_lock=coldstore/Lock kiln=Kiln",
		"a thing keeps its words": "permit=Permit permit_owner=PermitOwner owner=Owner",
		"a thing of three kinds":  "kiln=kiln/Kiln kiln_door=kiln/KilnDoor kiln_shelf=kiln/KilnShelf",
		"a thing of many words":   "tea_pot=teapot/TeaPot tea_pot_lid=teapot/TeaPotLid tea_pot_lid_knob=teapot/TeaPotLidKnob a=A b=B",
		"a modifier is no group":  "custom_page=CustomPage custom_host=CustomHost managed_disk=ManagedDisk managed_zone=ManagedZone",
		"a modifier starts one":   "cloud_print_queue=cloudprint/Queue cloud_print_tray=cloudprint/Tray cloud_seat=CloudSeat a=A",
		"a word that ends names":  "site_map=SiteMap site_banner=SiteBanner staging_site=StagingSite backup_site=BackupSite",
		"no stutter":              "acme_rocket=Rocket acme_anvil=Anvil kiln=Kiln",

		"words that all share":    "big_iron_host=Host big_iron_mail_box=mail/Box big_iron_mail_list=mail/List big_iron_disk=Disk x=X",
		"unless another has none": "big_host=BigHost big_disk=Disk big_rack=Rack big_fan=Fan host=Host",

		"a lone version":        "pipe_v2=Pipe pipe_valve_v2=PipeValve tank_v1beta1_lid=TankLid",
		"versions of one thing": "pipe=Pipe pipe_v1=PipeV1 tank_v1=TankV1 tank_v2beta1=TankV2Beta1 hotplate=HotPlate hot_plate_v2=HotPlateV2",

		"a kind of two services": "sql_cluster=sql/SQLCluster sql_login=sql/Login mq_cluster=mq/MQCluster mq_topic=mq/Topic",
		"a kind of a thing":      "zone=Zone mail_zones=mail/MailZones mail_alias=mail/Alias",
		"a kind of Kubernetes":   "build_secret=build/BuildSecret build_agent=build/Agent role=Role",
		"a plural":               "label=Label labels=LabelSet",
		"the provider's own":     "provider_config=AcmeProviderConfig cluster_provider_configs=AcmeClusterProviderConfigs",
		"the same letters":       "a_bc=ABC ab_c=ABC2",

		"acronyms":      "jwt_issuer=JWTIssuer oauth_app=OAuthApp allowed_ips=AllowedIPs vms=VMs oss=Oss ldap=LDAP",
		"a digit first": "3d_model=Acme3DModel print_3d=print/Print3D print_tray=print/Tray",
	} {
		t.Run(rule, func(t *testing.T) { wantNames(t, pairs) })
	}
}

func services(count int) (resources []string) {
	for i := range count {
		resources = append(resources, fmt.Sprintf("acme_service%d_instance", i))
	}
	return resources
}

func TestACatalogueReusesKinds(t *testing.T) {
	wantNames(t, `sql_cluster=sql/Cluster sql_role=sql/Role mq_cluster=mq/Cluster mq_cluster_user=mq/ClusterUser
		mail_domain=mail/Domain network_acl=NetworkACL`, services(300)...)
}

func randomResources(random *rand.Rand) []string {
	words := strings.Fields("acme a b ab rule rules set list mail custom cloud role v1 v2 3d provider config Up-per é index indices")
	resources := map[string]bool{}
	for range 1 + random.IntN(60) {
		name := []string{"acme", "acme", "acme_big_iron", "other"}[random.IntN(4)]
		for range random.IntN(4) {
			name += "_" + words[random.IntN(len(words))]
		}
		resources[name] = true
	}
	return slices.Sorted(maps.Keys(resources))
}

func TestNamesAreUniqueValidAndIndependentOfOrder(t *testing.T) {
	kindPattern, groupPattern := regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`), regexp.MustCompile(`^[a-z0-9]*$`)
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 23))
		resources := randomResources(random)
		catalogue := seed%10 == 0
		if catalogue {
			resources = append(resources, services(300)...)
		}

		chosen := naming.Choose("acme", resources)

		owners := map[string]string{}
		for _, resource := range resources {
			n := chosen[resource]
			valid := kindPattern.MatchString(n.Kind) && kindPattern.MatchString(n.LongKind) && groupPattern.MatchString(n.Group)
			if !valid || n.Group == "acme" || naming.IsProviderConfig(n.Kind) {
				t.Fatalf("seed %d: %s is %+v", seed, resource, n)
			}
			for _, typed := range []string{strings.ToLower(n.Kind), flect.Pluralize(strings.ToLower(n.Kind))} {
				if catalogue {
					typed += "." + n.Group
				}
				if owners[typed] != "" && owners[typed] != resource {
					t.Fatalf("seed %d: %s names both %s and %s", seed, typed, owners[typed], resource)
				}
				owners[typed] = resource
			}
		}

		random.Shuffle(len(resources), func(i, j int) { resources[i], resources[j] = resources[j], resources[i] })
		if diff := cmp.Diff(chosen, naming.Choose("acme", resources)); diff != "" {
			t.Fatalf("seed %d: another order gives:\n%s", seed, diff)
		}
	}
}
