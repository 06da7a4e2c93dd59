package settings

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

func readDoc(t *testing.T, name string) string {
	text, err := os.ReadFile("../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func readSchema(t *testing.T) *jsonschema.Resolved {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(readDoc(t, "settings.schema.json")), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func TestSchemaAndManualHaveEveryKeyAndDefault(t *testing.T) {
	schema, manual := readSchema(t).Schema(), readDoc(t, "settings.md")
	got, want := map[string]string{}, map[string]string{}
	for name, property := range schema.Properties {
		for inner, property := range property.Properties {
			got[name+"."+inner] = string(property.Default)
		}
		if property.Properties == nil {
			got[name] = string(property.Default)
		}
	}
	l, _ := load(t, nil)
	for _, e := range l.InForce {
		want[e.Key] = e.Value
		if row := "| `" + e.Key + "` | `" + e.Value + "` |"; !strings.Contains(manual, row) {
			t.Errorf("the manual has no row %s", row)
		}
	}
	equal(t, got, want)

	shape, suite := schema.Properties["pre_paths"].Items, schema.Properties["test_suites"].Items
	for kind, described := range map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[TestRoot]():    schema.Properties["test_roots"].Items.AnyOf[0],
		reflect.TypeFor[Shape]():       shape,
		reflect.TypeFor[PrePath]():     shape.Properties["pre_paths"].Items.AnyOf[0],
		reflect.TypeFor[TestSuite]():   suite,
		reflect.TypeFor[CaseMapping](): suite.Properties["cases"].Items,
	} {
		for field := range kind.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name != "-" && (described.Properties[name] == nil || !strings.Contains(manual, "`"+name+"`")) {
				t.Errorf("%s.%s is not documented", kind.Name(), name)
			}
		}
	}
}

// samples returns right and wrong values for a schema, varying one place at a
// time. The first is right.
func samples(s *jsonschema.Schema) (values []any) {
	switch {
	case s.AnyOf != nil:
		for _, choice := range s.AnyOf {
			values = append(values, samples(choice)...)
		}
		return values
	case s.Type == "array":
		for _, item := range samples(s.Items) {
			values = append(values, []any{item})
		}
		return append(values, true)
	case s.Type == "object":
		least := map[string]any{}
		for _, name := range s.Required {
			least[name] = samples(s.Properties[name])[0]
		}
		with := func(name string, value any) any {
			changed := maps.Clone(least)
			if changed[name] = value; value == nil {
				delete(changed, name)
			}
			return changed
		}
		values = []any{least, with("unheardOf", "x"), true}
		for name, property := range s.Properties {
			for _, value := range append(samples(property), nil) {
				values = append(values, with(name, value))
			}
		}
		return values
	case s.Type == "integer":
		return []any{*s.Minimum, *s.Maximum, *s.Minimum - 1, *s.Maximum + 1, 1.5, "1"}
	}
	return append(slices.Clone(s.Enum), "x", " ", true, 1.0)
}

func TestSchemaAcceptsWhatLoadDoes(t *testing.T) {
	schema := readSchema(t)
	_, folder := load(t, nil)
	for _, sample := range samples(schema.Schema()) {
		text := asJSON(sample)
		problems, err := Load(folder, Overrides{Editor: []byte(text)}).Problems, schema.Validate(sample)
		if (problems == nil) != (err == nil) {
			t.Errorf("%s: Load says %q, the schema %v", text, problems, err)
		}
	}
}

func TestManualExamplesLoad(t *testing.T) {
	examples := regexp.MustCompile("(?s)```toml\r?\n(.*?)```").FindAllStringSubmatch(readDoc(t, "settings.md"), -1)
	if len(examples) == 0 {
		t.Fatal("no examples")
	}
	for _, example := range examples {
		if l, _ := load(t, sources{own: example[1]}); l.Problems != nil || reflect.DeepEqual(l.Settings, Default()) {
			t.Errorf("%s\n%q", example[1], l.Problems)
		}
	}
}
