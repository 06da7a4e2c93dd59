package settings

import (
	"encoding/base64"
	"os"

	"github.com/go-json-experiment/json"
)

// HandoverVariable carries an editor's settings to a command that the editor starts. The command then reads the
// same reports as the server, and stores no more than the server may.
const HandoverVariable = "PYTEST_REPORT_LSP_EDITOR"

// Handover is the value of HandoverVariable. It is encoded, as editors expand "${…}" in variables.
func (o Overrides) Handover() string {
	data, _ := json.Marshal(o)
	return base64.StdEncoding.EncodeToString(data)
}

// HandedOver returns the settings of the editor that started this process, or none.
func HandedOver() (o Overrides) {
	data, _ := base64.StdEncoding.DecodeString(os.Getenv(HandoverVariable))
	_ = json.Unmarshal(data, &o)
	return o
}
