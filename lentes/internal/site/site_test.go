package site_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/agent/offline"
	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/site"
	"example.com/lifecycle/lentes/internal/store/storetest"
	"example.com/lifecycle/pkg/llm/llmtest"
)

const secret = "0123456789abcdef0123456789abcdef"

func mac(key, text string) []byte {
	h := hmac.New(sha256.New, []byte(key))
	h.Write([]byte(text))
	return h.Sum(nil)
}

// sign makes a token from the standard alone, as a shop's own code would.
func sign(key, algorithm, claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	body := encode([]byte(`{"alg":"`+algorithm+`","typ":"JWT"}`)) + "." + encode([]byte(claims))
	return body + "." + encode(mac(key, body))
}

func claims(shopper string, life time.Duration) string {
	return fmt.Sprintf(`{"sub":%q,"aud":"lentes","exp":%d}`, shopper, time.Now().Add(life).Unix())
}

func tokenOf(shopper string) string { return sign(secret, "HS256", claims(shopper, time.Hour)) }

func newChats(t *testing.T) agent.Chats {
	t.Helper()
	db := storetest.Open(t, storetest.SQLite(t))
	desk, err := agent.DemoDesk(t.Context(), db, knowledge.New(db))
	if err != nil {
		t.Fatal(err)
	}
	return agent.Chats{Desk: desk, Agent: offline.Agent{}, Records: agent.Records{DB: db}}
}

type answer struct {
	Status                    int
	Conversation, Text, Error string
	Products                  []shop.Product
	HandedOver                bool `json:"handed_over"`
	Live                      bool
}

func post(t *testing.T, chats agent.Chats, token, body string) (a answer) {
	t.Helper()
	endpoint, err := site.NewEndpoint(chats, secret, func(error) {})
	if err != nil {
		t.Fatal(err)
	}
	request, recorder := httptest.NewRequestWithContext(t.Context(), http.MethodPost, site.Path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+token)
	endpoint.ServeHTTP(recorder, request)
	decoder := json.NewDecoder(recorder.Body)
	if err := decoder.Decode(&a); err != nil {
		t.Fatal(err)
	}
	a.Status = recorder.Code
	return a
}

func TestOnlyAFreshTokenSignedByTheShopGetsIn(t *testing.T) {
	chats, good := newChats(t), strings.Split(tokenOf("demo-1"), ".")
	for name, token := range map[string]string{
		"none":            "",
		"another secret":  sign(secret+"x", "HS256", claims("demo-1", time.Hour)),
		"unsigned":        strings.Join(strings.Split(sign(secret, "none", claims("demo-1", time.Hour)), ".")[:2], ".") + ".",
		"another subject": good[0] + "." + strings.Split(tokenOf("demo-2"), ".")[1] + "." + good[2],
		"expired":         sign(secret, "HS256", claims("demo-1", -time.Hour)),
		"long-lived":      sign(secret, "HS256", claims("demo-1", 48*time.Hour)),
		"no expiry":       sign(secret, "HS256", `{"sub":"demo-1","aud":"lentes"}`),
		"no subject":      tokenOf(""),
		"another use":     sign(secret, "HS256", strings.Replace(claims("demo-1", time.Hour), "lentes", "checkout", 1)),
	} {
		if a := post(t, chats, token, `{"message":"meus pedidos"}`); a.Status != http.StatusUnauthorized || a.Text != "" {
			t.Errorf("%s: %+v", name, a)
		}
	}
	if _, err := site.NewEndpoint(chats, "short", nil); err == nil {
		t.Error("a short secret was accepted")
	}
}

func TestTheEndpointKeepsShoppersApart(t *testing.T) {
	chats := newChats(t)
	first := post(t, chats, tokenOf("demo-1"), `{"message":"quanto custa a jaqueta?"}`)
	if first.Status != http.StatusOK || first.Live || len(first.Products) != 1 || first.Products[0].Price != 299.90 {
		t.Fatalf("%+v", first)
	}
	for _, c := range []struct {
		shopper, body string
		status        int
	}{
		{"demo-2", `{"message":"oi","conversation":"` + first.Conversation + `"}`, http.StatusNotFound},
		{"demo-9", `{"message":"oi"}`, http.StatusNotFound},
		{"demo-1", `{"message":"oi","shopper":"demo-2"}`, http.StatusBadRequest},
		{"demo-1", `{"message":" "}`, http.StatusBadRequest},
		{"demo-1", `{"message":"` + strings.Repeat("a", 1<<17) + `"}`, http.StatusBadRequest},
	} {
		if a := post(t, chats, tokenOf(c.shopper), c.body); a.Status != c.status || a.Error == "" {
			t.Errorf("%s %.60s: %+v", c.shopper, c.body, a)
		}
	}
	chats.Agent = agent.Model{Client: llmtest.New(t, llmtest.Always(llmtest.Fail(http.StatusUnauthorized))).Client()}
	if a := post(t, chats, tokenOf("demo-1"), `{"message":"oi"}`); a.Status != http.StatusServiceUnavailable || strings.Contains(a.Error, "key") {
		t.Errorf("a provider's failure gave %+v", a)
	}
}

func TestTheWebhookGetsEachRequestSignedAndUnderOneID(t *testing.T) {
	var ids, kinds []string
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		signed := r.Header.Get("Webhook-Id") + "." + r.Header.Get("Webhook-Timestamp") + "." + string(body)
		var event struct {
			Type string
			Data shop.Write
		}
		if json.Unmarshal(body, &event) != nil || r.Header.Get("Webhook-Signature") != "v1,"+base64.StdEncoding.EncodeToString(mac(secret, signed)) {
			t.Errorf("a bad delivery: %v %s", r.Header, body)
		}
		if ids, kinds = append(ids, r.Header.Get("Webhook-Id")), append(kinds, event.Type+" "+event.Data.SKU); len(ids) == 1 {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	defer receiver.Close()
	encoded := "whsec_" + base64.StdEncoding.EncodeToString([]byte(secret))
	hook, err := site.NewWebhook(receiver.URL, encoded)
	if err != nil {
		t.Fatal(err)
	}
	chats := newChats(t)
	chats.Desk.Live = hook
	var last answer
	for _, message := range []string{"quero devolver o tênis", "sim", "quero um atendente"} {
		last = post(t, chats, tokenOf("demo-1"), fmt.Sprintf(`{"message":%q,"conversation":%q}`, message, last.Conversation))
	}
	for range 2 {
		if err := chats.Desk.SendPending(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if fmt.Sprintf("%q", kinds) != `["agent.return TEN-38" "agent.handover " "agent.return TEN-38"]` || ids[0] != ids[2] || !last.HandedOver || !last.Live {
		t.Errorf("deliveries %q with ids %q; last answer %+v", kinds, ids, last)
	}
	for address, key := range map[string]string{"http://shop.example/hook": encoded, "shop.example": encoded, "https://shop.example/hook": "c2hvcnQ="} {
		if _, err := site.NewWebhook(address, key); err == nil {
			t.Errorf("%s with %s was accepted", address, key)
		}
	}
}
