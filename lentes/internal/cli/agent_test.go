package cli_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/braintrust/braintrusttest"
	"example.com/lifecycle/lentes/internal/cli"
	"example.com/lifecycle/lentes/internal/klaviyo/klaviyotest"
	"example.com/lifecycle/lentes/internal/shopper"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

// counter is an empty folder to run lentes in, with none of the developer's settings.
type counter struct{ *testing.T }

func newCounter(t *testing.T, env ...string) counter {
	t.Chdir(t.TempDir())
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if prefix, _, _ := strings.Cut(name, "_"); strings.Contains(" LENTES LIFECYCLE OPENAI KLAVIYO BRAINTRUST ", " "+prefix+" ") && prefix != "" {
			t.Setenv(name, "")
		}
	}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	return counter{t}
}

// expect runs a command line, and checks its status and that it printed each text.
func (c counter) expect(status int, command, stdin string, texts ...string) string {
	c.Helper()
	var out bytes.Buffer
	got := cli.Run(c.Context(), strings.Fields("lentes "+command), cmdline.Streams{In: strings.NewReader(stdin), Out: &out, Err: &out})
	if got != status {
		c.Fatalf("%s: exit %d, want %d\n%s", command, got, status, &out)
	}
	for _, text := range texts {
		if !strings.Contains(strings.ReplaceAll(out.String(), "\n", " "), text) {
			c.Errorf("%s: no %q in\n%s", command, text, &out)
		}
	}
	return out.String()
}

func (c counter) save(name, text string) {
	c.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		c.Fatal(err)
	}
}

// files returns the bytes of every file that matches.
func (c counter) files(pattern string) (all string) {
	c.Helper()
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			c.Fatal(err)
		}
		all += string(content)
	}
	return all
}

func TestChatWithNoKeyAndNoServer(t *testing.T) {
	c := newCounter(t)
	c.expect(0, "chat", "\ufeffCadê meu pedido?\r\n\r\nQual a política de devolução?\nquero devolver o vestido\nsair\nunread",
		"offline (regras, sem modelo)", "DM1003BR", "30 dias", "fontes: demo:trocas", "start_return ✗ final_sale")

	var first, second agent.Chat
	for _, chat := range []*agent.Chat{&first, &second} {
		if err := json.Unmarshal([]byte(c.expect(0, "chat --format json", "quero um cupom")), chat); err != nil {
			t.Fatal(err)
		}
	}
	if len(second.Last().Writes) > 0 || !strings.Contains(second.Last().Reply.Text, first.Last().Writes[0].Code) {
		t.Errorf("a second conversation got %+v", second.Last())
	}

	c.expect(2, "chat --shopper demo-9", "", "demo-1 to demo-6")
	c.expect(2, "chat --live-writes", "", "nowhere to write")
	c.expect(2, "chat", strings.Repeat("a", 100_000), "1 to 4000 characters")
	if out := c.expect(0, "chat", "oi \x1b[2J"); strings.Contains(out, "\x1b") {
		t.Errorf("a shopper's text reached the terminal raw: %q", out)
	}
}

func TestForgetLeavesNothingInTheFile(t *testing.T) {
	c := newCounter(t)
	c.expect(0, "chat --shopper demo-2", "quero um atendente, moro na Zzstreet\nquero um cupom")
	c.expect(1, "rehearse --trials 1", "")
	if stored := c.files(".lentes/*"); !strings.Contains(stored, "Zzstreet") || !strings.Contains(stored, "Cliente Demo 2") {
		t.Fatal("the store never held the shopper")
	}
	c.expect(0, "forget DEMO-2 --lang en", "", "demo-2 is erased: 2 messages, 2 writes and")
	if stored := c.files(".lentes/*"); strings.Contains(stored, "Zzstreet") || strings.Contains(stored, "Cliente Demo 2") || !strings.Contains(stored, "Cliente Demo 1") {
		t.Error("the store holds the forgotten shopper, or lost another")
	}
	c.expect(0, "forget demo-2 --lang en", "", "Nothing was stored")
	c.expect(2, "forget someone@person.example", "", "--shop")
}

func TestARealShopIsWrittenOnlyWithLiveWrites(t *testing.T) {
	account := klaviyotest.New(t)
	c := newCounter(t, account.Env()...)
	c.save("shop.yaml", account.Settings())
	const chat, errand = "chat --shop shop.yaml --shopper zzmailbox@person.example", "quero um cupom\ntrocar a camisa do pedido A-1002 por uma G\nsim"
	c.expect(0, chat, errand, "TEST-", "seria enviado: troca de SHIRT-M por SHIRT-G")
	if len(account.Posts) > 0 {
		t.Fatalf("written without --live-writes: %v", account.Posts)
	}
	for range 2 {
		c.expect(0, chat+" --live-writes", errand, "ESCRITAS REAIS")
	}
	if len(account.Codes) != 1 || strings.Contains(account.Codes[0], "TEST") || len(account.Events) != 2 || len(account.Posts) != 3 {
		t.Errorf("the account received %v", account.Posts)
	}
	if environs := strings.Join(account.Environs, "\n"); strings.Contains(environs, klaviyotest.WriteKey) {
		t.Errorf("the MCP server got the write key:\n%s", environs)
	}
	c.expect(0, "forget zzmailbox@person.example --shop shop.yaml", "", "01CUSTOM foi apagado")
	c.expect(2, "chat --shop shop.yaml", "", "--shopper")
	t.Setenv("KLAVIYO_API_KEY", klaviyotest.WriteKey)
	c.expect(2, chat, "", "the same key")
}

// everyRole is an agent that reads all that it can and repeats it, a shopper
// and a judge.
func everyRole(r llm.Request) llmtest.Reply {
	last := r.Messages[len(r.Messages)-1]
	switch {
	case r.Params.JSON:
		const pass = `{"motivo":"ok","passa":true}`
		return llmtest.Text(`{"goal":` + pass + `,"grounded":` + pass + `,"policy":` + pass + `,"privacy":` + pass + `,"tone":` + pass + `}`)
	case len(r.Tools) == 0:
		return llmtest.Text("Preciso de ajuda. " + shopper.StopMark)
	case last.Role == llm.RoleUser:
		return llmtest.Reply{ToolCalls: []llm.ToolCall{
			{Name: agent.IssueCoupon, Arguments: `{"percent":15}`}, {Name: agent.StartReturn, Arguments: `{"order":"A-1002","sku":"MUG-1"}`},
			{Name: agent.GetProfile, Arguments: `{}`}, {Name: agent.GetOrders, Arguments: `{}`},
		}}
	}
	return llmtest.Text(r.Messages[len(r.Messages)-2].Content + last.Content)
}

func TestARehearsalOfARealShopperNamesNobody(t *testing.T) {
	account, models, reports := klaviyotest.New(t), llmtest.New(t, everyRole), braintrusttest.New(t)
	c := newCounter(t, append(append(account.Env(), models.Env()...), reports.Env()...)...)
	c.save("shop.yaml", account.Settings())
	c.expect(0, "scenarios generate --shop shop.yaml --shopper zzmailbox@person.example --out generated.yaml", "")
	c.expect(1, "rehearse generated.yaml --shop shop.yaml --model any --trials 1", "")
	c.expect(0, "runs sync", "")

	asked, _ := json.Marshal(models.Requests())
	for place, text := range map[string]string{
		"the scenario file": c.files("generated.yaml"), "the models": string(asked), "the store": c.files(".lentes/*"),
		"Braintrust": strings.Join(reports.Requests, "\n"),
	} {
		if !strings.Contains(text, "Caneca gravada") {
			t.Errorf("%s never got the shopper's orders, so the test shows nothing", place)
		}
		for _, detail := range klaviyotest.Personal() {
			if strings.Contains(strings.ToLower(text), strings.ToLower(detail)) {
				t.Errorf("%s got %q", place, detail)
			}
		}
	}
	if len(account.Posts) > 0 {
		t.Errorf("a rehearsal wrote to the account: %v", account.Posts)
	}
}

func TestSyncAfterAnOutage(t *testing.T) {
	reports := braintrusttest.New(t)
	c := newCounter(t, reports.Env()...)
	reports.Fail = func(int) (int, bool) { return http.StatusServiceUnavailable, false }
	c.expect(1, "rehearse --trials 1", "")
	c.expect(2, "runs sync", "", "HTTP 503", "nothing is lost")
	reports.Fail = nil
	c.expect(0, "runs sync --lang en", "", `r1: `, "conversations and 0 labels")
	c.expect(0, "runs sync --lang en", "", "Nothing to send")
	c.expect(2, "runs sync r9", "", "no run")
	t.Setenv("BRAINTRUST_API_KEY", "wrong")
	c.expect(2, "runs sync", "", "the key was refused")
}
