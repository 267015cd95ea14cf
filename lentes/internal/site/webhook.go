package site

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/httpcall"
)

// Webhook posts writes to the shop, signed as the Standard Webhooks
// specification says. It implements shop.Writer, and tries once: the ledger
// keeps what was not received.
type Webhook struct {
	url    string
	secret []byte
}

// NewWebhook checks the address, and the base64 secret that may start "whsec_".
func NewWebhook(address, secret string) (*Webhook, error) {
	if err := httpcall.CheckURL("the webhook", address); err != nil {
		return nil, err
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(strings.TrimSpace(secret), "whsec_"))
	if err != nil || len(key) < 24 {
		return nil, errors.New("LENTES_WEBHOOK_SECRET must be 24 bytes or more in base64; make one with 'openssl rand -base64 32'")
	}
	return &Webhook{address, key}, nil
}

// Send implements shop.Writer. A write that is sent again has the same webhook-id.
func (h *Webhook) Send(ctx context.Context, w shop.Write) error {
	body, err := json.Marshal(struct {
		Type      string     `json:"type"`
		Timestamp time.Time  `json:"timestamp"`
		Data      shop.Write `json:"data"`
	}{"agent." + string(w.Kind), w.At, w})
	if err != nil {
		return err
	}
	now := strconv.FormatInt(time.Now().Unix(), 10)
	mac := hmac.New(sha256.New, h.secret)
	mac.Write([]byte(w.ID + "." + now + "." + string(body)))
	reply, err := httpcall.Request{
		Method: http.MethodPost, URL: h.url, Body: body, Timeout: 10 * time.Second, MaxReply: 1 << 20,
		Header: http.Header{
			"Content-Type": {"application/json"}, "Webhook-Id": {w.ID}, "Webhook-Timestamp": {now},
			"Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
		},
	}.Do(ctx)
	if err != nil {
		return fmt.Errorf("the webhook: %w", err)
	}
	if reply.Status/100 != 2 {
		return fmt.Errorf("the webhook answered HTTP %d", reply.Status)
	}
	return nil
}
