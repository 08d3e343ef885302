package guard

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestASecretThatIsMadeAgainCountsAsChanged(t *testing.T) {
	read := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{UID: "first"}, Data: map[string][]byte{"key": []byte("same")}}
	held, remade := read.DeepCopy(), read.DeepCopy()
	held.Finalizers, remade.UID = []string{"held"}, "second"

	if contentOf(held, nil) != contentOf(read, nil) {
		t.Error("a finalizer would wake the Secret's readers")
	}
	if contentOf(remade, nil) == contentOf(read, nil) {
		t.Error("nothing would wake them to hold the new Secret")
	}
}
