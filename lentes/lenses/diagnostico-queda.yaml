id: diagnostico-queda

task:
  delega: levantar hipóteses para a queda de uma métrica e ordená-las pelo custo de testar
  humano_decide: quais testes fazer, e qual é a causa

versions:
  - id: v1
    system: Você é analista de CRM. Levanta hipóteses e nunca afirma uma causa.
    params: {temperature: 0}
    prompt: |
      Esta métrica caiu:

      {{entrada}}

      Liste exatamente quatro hipóteses, numeradas, da mais barata de testar à mais cara.
      Considere primeiro um erro de medição. Em cada item, diga em uma frase o que na
      série sugere a hipótese e, depois de "Teste:", o que a confirmaria ou descartaria.

      Cite só números que estejam nos dados, sem calcular variações nem médias.
      Escreva frases afirmativas e diretas, sem introdução nem conclusão.

cases:
  - id: abertura_newsletter
    entrada: |
      Taxa de abertura da newsletter, por semana: 31,2%; 30,8%; 31,5%; 22,4%; 21,9%.
      O domínio de envio foi trocado na semana 4. O volume seguiu em 48.000 envios.
  - id: recuperacao_carrinho
    entrada: |
      Conversão do fluxo de carrinho: jun 8,1%; jul 7,9%; ago 6,6%; set 5,2%.
      Cliques estáveis em 14%. Em agosto, o frete grátis passou de R$ 149 para R$ 249.
  - id: entradas_boas_vindas
    entrada: |
      Entradas por dia no fluxo de boas-vindas: seg 412; ter 398; qua 405; qui 37; sex 41.
      O site ganhou um novo tema na quarta à noite. As visitas não mudaram.
  - id: recompra_90d
    entrada: |
      Recompra em 90 dias, por coorte: ago 24%; set 23%; out 24%; nov 13%.
      A coorte de novembro tem 9.300 clientes; as outras, perto de 3.100.
  - id: cliques_sms
    entrada: |
      Cliques em SMS, por mês: 11,0%; 10,1%; 8,7%; 7,4%; 6,2%.
      Envios por pessoa no mês: de 2 para 6. Descadastros: de 0,4% para 1,9%.

checks:
  - {nome: contagem_itens, familia: codigo, min: 4, max: 4}
  - {nome: so_cita_entrada, familia: codigo}
  - {nome: sem_antitese, familia: codigo}
  - nome: ordena_por_custo
    familia: juiz
    criterio: cada hipótese traz um teste concreto, e os testes vão do mais barato ao mais caro

provenance:
  modelo: amostra # respostas escritas por um modelo como exemplo; troque pelo seu e grave
  data: 2027-01-04
  nao_decide: não estabelece a causa da queda nem justifica mudar um fluxo sem teste
