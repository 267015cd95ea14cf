package roles

import "example.com/lifecycle/segment-brief/internal/header"

// Each list has the likeliest word first.
const (
	otherIDs header.Vocabulary = "order* pedido* event* evento* transa* invoice* fatura nota nf venda* sale* product* produto* item* sku stock* " +
		"session* sessao plan plano store loja campaign campanha course curso aula lesson payment pagamento seller vendedor row line linha"
	naturalKeys header.Vocabulary = "email e_mail cpf cnpj documento phone telefone celular login username"
	idFillers                     = header.ID + " " + header.Customer + " " + header.Filler + " unique unico number numero num nr nro n nº ref external"

	signups header.Vocabulary = "signup sign_up signed_up cadastr* matricul* regist* enrol* join* adesao inscri* since desde creat* cria* " +
		"subscri* assinatura start* inicio entrada entrou contrat* acqui* aquisicao ativacao activat* opened abertura first primeir*"
	notSignups header.Vocabulary = "last ultim* birth* nasc* dob aniversario updat* atualiz* modif* cancel* churn* end fim saida expir* venc* " +
		"next proxim* renew* renov* delet*"
	moments header.Vocabulary = "event* evento* occur* ocorr* purchase* compra order* pedido venda sale invoice transa* timestamp ts creat* cria* " +
		"emissao date data time dt paid pagamento"
	notMoments header.Vocabulary = notSignups + " deliver* entrega ship* envio signup sign_up cadastr* estimated previs* upload* received processed processing"

	eventNames header.Vocabulary = "event_name event_type tipo_evento nome_evento event* evento* action acao activity atividade metric interac* " +
		"tipo type kind verb name nome"
	statuses header.Vocabulary = "financial_status payment_status status situacao"
	amounts  header.Vocabulary = "valor_total total_price grand_total order_total total amount revenue receita faturamento valor value vlr vl " +
		"sales gmv spend gasto subtotal price preco unitprice paid pago"
	notAmounts header.Vocabulary = "frete shipping freight tax* imposto* discount* desconto* refund* cost custo qty qtd* quant* items itens " +
		"weight peso points pontos count id"
	unitPrices header.Vocabulary = "unit* price preco"
	quantities header.Vocabulary = "quantity quantidade qty qtd qtde"
	orderWords header.Vocabulary = "order* pedido* venda* sale sales compra* purchase* transa* invoice* fatura*"
	orderIDs                     = orderWords + " " + header.ID + " " + header.Filler + " number numero num nr nro n nº"
	items      header.Vocabulary = "item* lineitem line linha product* produto* sku stock*"
	totals     header.Vocabulary = "total*"
	converted  header.Vocabulary = "converted convertido base usd brl eur gbp reais"
	guests     header.Vocabulary = "guest anonymous anonimo visitante convidado unknown desconhecido undefined consumidor final not set"
	// Events that carry a price, though nothing was paid.
	browsing header.Vocabulary = "view* visualiz* cart carrinho wishlist started_checkout checkout_started begin_checkout search* busca click*"
	partly   header.Vocabulary = "partial* parcial*"

	outcomes  header.Vocabulary = "churn* cancelou cancelado canceled cancelled evadiu evasao evadido exited attrition saiu left lost lapsed inativo cancel*"
	values    header.Vocabulary = "mrr mensalidade monthly_charges monthly_charge monthly_fee monthly_revenue valor_mensal arpu fee ltv clv cltv revenue receita spend spent gasto ticket monetary charges amount valor price preco value"
	tenures   header.Vocabulary = "tenure tempo_de_casa meses_de_casa meses_como_cliente tempo_de_cliente tempo_cliente months_as_customer account_length months_on_book antiguidade"
	goneWords header.Vocabulary = "churn* cancel* evad* attrited inativ* inactive lost perdido encerrad*"

	// Rows that the company causes, or that end the relationship, show no life in the customer.
	notLife header.Vocabulary = "cancel* churn* unsubscrib* descadastr* refund* reembols* estorn* chargeback expir* bounce* delet* " +
		"email_sent sms_sent push_sent notification_sent email_delivered sms_delivered push_delivered email_received received_email received_sms " +
		"sent_email sent_sms email_enviado sms_enviado push_enviado notificacao_enviada email_entregue email_recebido " +
		"payment_failed pagamento_recusado pagamento_falhou"
	notOrders header.Vocabulary = "cancel* refunded reembolsad* estornad* devolvid* returned void* fail* recusad* declined denied expir* chargeback unavailable"
)

// Revealing are words in the name of a column that is filled in because the customer left.
const Revealing header.Vocabulary = "churn* cancel* evasao evad* attrition exit* saida desligamento encerr* terminat* deactivat* desativ* " +
	"end_date ended data_fim dt_fim left_at lost_reason motivo_perda"

// Later are words in the name of a customer's column that keeps changing after sign-up.
const Later header.Vocabulary = "last ultim* latest total* lifetime ltv clv current atual status situacao active ativo ativa inactive inativo " +
	"recency recencia frequency frequencia tenure updated atualiz* count qtd* acumulad* cumulative renew* renov* days_since dias_sem dias_desde " +
	"orders pedidos compras purchases logins sessions sessoes acessos spent rfm engagement engajamento health_score risk risco"
