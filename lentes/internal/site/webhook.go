package site

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/shop"
)

// Webhook posts writes to the shop, signed as the Standard Webhooks
// specification says. It implements shop.Writer, and tries once: the ledger
// keeps what was not received.
type Webhook struct {
	url    string
	secret []byte
	client *http.Client
}

// NewWebhook checks the address, and the base64 secret that may start "whsec_".
func NewWebhook(address, secret string) (*Webhook, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "https" && (u.Scheme != "http" || !isLoopback(u.Hostname())) {
		return nil, errors.New("the webhook must be an https:// URL, or http:// on this machine")
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(strings.TrimSpace(secret), "whsec_"))
	if err != nil || len(key) < 24 {
		return nil, errors.New("LENTES_WEBHOOK_SECRET must be 24 bytes or more in base64; make one with 'openssl rand -base64 32'")
	}
	return &Webhook{address, key, &http.Client{
		Timeout:       10 * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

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
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, h.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	now := strconv.FormatInt(time.Now().Unix(), 10)
	mac := hmac.New(sha256.New, h.secret)
	mac.Write([]byte(w.ID + "." + now + "." + string(body)))
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set("Webhook-Id", w.ID)
	post.Header.Set("Webhook-Timestamp", now)
	post.Header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	response, err := h.client.Do(post)
	if err != nil {
		return fmt.Errorf("the webhook: %w", errors.Unwrap(err)) // without the URL, which may hold a secret
	}
	_ = response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the webhook answered HTTP %s", response.Status)
	}
	return nil
}
