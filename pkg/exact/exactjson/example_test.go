package exactjson_test

import (
	"fmt"
	"log"

	"github.com/typedref/typedref/pkg/exact/exactjson"
)

func ExampleUnmarshal() {
	parameters := map[string]any{}
	if err := exactjson.Unmarshal([]byte(`{"id": 9007199254740993, "port": 443}`), &parameters); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%[1]T %[1]v, %[2]T %[2]v\n", parameters["id"], parameters["port"])
	// Output: int 9007199254740993, float64 443
}
