package plugin

import (
	// These register the protocols' messages, whose Go packages are internal.
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/pkg/errors"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// A method is one call, by its names in the two versions. Their fields have the same names.
type method struct {
	v5, v6 protoreflect.Name
}

func named(name protoreflect.Name) method {
	return method{name, name}
}

// describe panics on a name that the protocol lacks, as does each method of a message.
func (m method) describe(version int) protoreflect.MethodDescriptor {
	name := protoreflect.FullName("tfplugin6.Provider").Append(m.v6)
	if version == 5 {
		name = protoreflect.FullName("tfplugin5.Provider").Append(m.v5)
	}
	found, _ := protoregistry.GlobalFiles.FindDescriptorByName(name)
	return found.(protoreflect.MethodDescriptor)
}

// A message is a request, a response, or a part of one.
type message struct {
	protoreflect.Message
}

func newMessage(d protoreflect.MessageDescriptor) message {
	t, _ := protoregistry.GlobalTypes.FindMessageByName(d.FullName()) // It is registered with its service.
	return message{t.New()}
}

func (m message) field(name protoreflect.Name) protoreflect.FieldDescriptor {
	return m.Descriptor().Fields().ByName(name)
}

// has is false too for a field that this version lacks.
func (m message) has(name protoreflect.Name) bool {
	f := m.field(name)
	return f != nil && m.Has(f)
}

func (m message) get(name protoreflect.Name) protoreflect.Value {
	return m.Get(m.field(name))
}

func (m message) part(name protoreflect.Name) message {
	return message{m.get(name).Message()}
}

func (m message) list(name protoreflect.Name) (parts []message) {
	list := m.get(name).List()
	for i := range list.Len() {
		parts = append(parts, message{list.Get(i).Message()})
	}
	return parts
}

func (m message) byKey(name protoreflect.Name) map[string]message {
	parts := map[string]message{}
	for key, v := range m.get(name).Map().Range {
		parts[key.String()] = message{v.Message()}
	}
	return parts
}

// enum returns the name of a field's value.
func (m message) enum(name protoreflect.Name) string {
	value := m.field(name).Enum().Values().ByNumber(m.get(name).Enum())
	if value == nil {
		return ""
	}
	return string(value.Name())
}

// value decodes a DynamicValue. One that is not set is null.
func (m message) value(name protoreflect.Name, t cty.Type) (v cty.Value, err error) {
	switch encoded := m.part(name); {
	case encoded.has("msgpack"):
		v, err = msgpack.Unmarshal(encoded.get("msgpack").Bytes(), t)
	case encoded.has("json"):
		v, err = ctyjson.Unmarshal(encoded.get("json").Bytes(), t)
	default:
		v = cty.NullVal(t)
	}
	return v, errors.Wrap(err, "the plugin's answer does not fit its own schema")
}

// A request keeps the first error of its making.
type request struct {
	message
	method protoreflect.MethodDescriptor
	name   string
	err    error
}

func (r *request) typeName() string {
	if !r.has("type_name") {
		return ""
	}
	return r.get("type_name").String()
}

func (m message) set(name protoreflect.Name, v protoreflect.Value) {
	m.Set(m.field(name), v)
}

func (m message) setText(name protoreflect.Name, text string) {
	m.set(name, protoreflect.ValueOfString(text))
}

func (m message) setBytes(name protoreflect.Name, data []byte) {
	m.set(name, protoreflect.ValueOfBytes(data))
}

func (m message) edit(name protoreflect.Name) message {
	return message{m.Mutable(m.field(name)).Message()}
}

// encode fills a DynamicValue of the request.
func (r *request) encode(into message, v cty.Value, t cty.Type) (encoded []byte) {
	encoded, err := msgpack.Marshal(v, t)
	if err != nil && r.err == nil {
		r.err = errors.Wrap(err, "cannot encode a value for the plugin")
	}
	into.setBytes("msgpack", encoded)
	return encoded
}
