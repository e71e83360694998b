"""Sentences that a model might write about one set of measurements. Model-written and model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.seo.grounding import unconfirmed

OBSERVED = """\
https://shop.example/ responds in 243 ms (time to first byte, the middle of 5 requests).
That is good: anything under 800 ms is. Pictures and scripts load after this.
The DNS lookup took 12 ms, connecting 31 ms, and waiting for the server 140 ms.
Setting up TLS encryption took 60 ms.
The quickest response took 221 ms, and the slowest response 310 ms.
The page https://shop.example/ scores 71 out of 100, with 2 errors, 4 warnings and 5 notices.
The title is “Top 10 teas of 2024 at the best little tea shop on the whole quay”, 65 characters long.
The description is “Tea.”, 4 characters long.
The page has 7 images, and 3 images without alt text.
It has 1234 words and 18 links, in 52.4 KB of HTML.
In all, 11 problems were found, and 61 checks passed.
Error: Broken link: 1 page with 2 cases in all. Point the link at the right page, or remove it.
On /: The link “Gift” leads to /gift, but it answers with status 404.
Checked 18 links on https://shop.example/, and found 2 broken links.
“tea” appears 3 times in the title.
“tea” appears 9 times in the text.
Notice: Description is very short or long: 1 page with 1 case in all. Aim for 50 to 160 characters.
""".splitlines()
TRUE = """\
Your site responds in 243 ms.
It responds in about 0.24 seconds.
The response time is roughly 240ms, well under the 800 ms that Google recommends.
It answers in under half a second.
It answers in less than 1 second.
DNS took 12 ms and the TLS handshake took 60 ms.
Times ranged from 221 to 310 ms.
Your score is 71/100.
Your SEO score is 71%.
I found 2 errors and 4 warnings.
There are 11 issues in total.
Three of your 7 images lack alt text.
3 images have no alt text.
The title is 65 characters long; keep it under 60.
Shorten the title from 65 characters to 60 characters.
A good description is 50-160 characters.
Descriptions between 120 and 155 characters work best.
The page has about 1,200 words.
The HTML weighs 52 KB.
2 of 18 links are broken.
The /gift link returns a 404 error.
Use a 301 redirect for it.
The logo: WebP, ~20-40 KB.
Priority 7: broken links.
Add exactly one H1 and some H2 headings.
Here are 3 things to do today.
The word "tea" appears 9 times in the text.
Most visitors leave after 3 seconds.
Trang phản hồi trong 0,24 giây.
Điểm SEO của bạn là 71/100, có 2 lỗi.
Bạn nên rút gọn tiêu đề xuống dưới 60 ký tự.
Trang có 1.234 từ.
响应时间约为243毫秒，低于800毫秒的标准。
得分71分，有2个错误和4个警告。
建议把标题控制在30个字以内。
有两个失效链接。
The slowest request was 89 ms slower than the quickest.
Setting up the connection takes 103 ms in all.
3 of your 7 images lack alt text, which is 43%.
The new title, “Fine teas on the quay”, has 21 characters.
Lần chậm nhất chậm hơn lần nhanh nhất 89 ms.
最慢的一次比最快的慢了89毫秒。
La página responde en 243 ms, y lo ideal es que tarde menos de 200 ms en responder.
""".splitlines()
FALSE = """\
Your site responds in 120 ms.
It responds in 2.4 seconds.
The response time is 31 ms.
DNS lookup takes 243 ms.
It loads in under 100 ms.
Your response time is 800 ms.
Your score is 85/100.
The page got a score of 90.
I found 9 errors.
There are 18 broken links.
Five links are broken.
The title is 4 characters long.
The title is only 42 characters.
Shorten the title from 95 characters to 60.
12 images are missing alt text.
The page has 300 words.
The page weighs 2.1 MB.
The keyword appears 14 times.
Keyword density is 2.5%.
The server returns status 500.
The gift link returns 503.
I crawled 25 pages.
You should fix the 6 broken links.
Your page takes 1.9 s to respond, so you should use a CDN.
Google sees a response time of 950 ms.
The first request took 999 ms.
Trang phản hồi trong 1,5 giây.
Trang đạt 95 điểm.
Có 8 liên kết bị hỏng cần sửa.
Tiêu đề dài 40 ký tự.
响应时间为500毫秒。
得分是88分。
发现了7个失效链接，建议尽快修复。
标题有20个字符。
The slowest request was 500 ms slower than the quickest.
3 of your 7 images lack alt text, which is 75%.
La página de inicio de su tienda responde en 987 ms, según las mediciones.
""".splitlines()


@pytest.mark.parametrize("sentence", TRUE)
def test_what_was_measured_and_advice_are_kept(sentence):
    assert unconfirmed(sentence, OBSERVED) == []


@pytest.mark.parametrize("sentence", FALSE)
def test_a_misstated_measurement_is_found(sentence):
    assert unconfirmed(sentence, OBSERVED) == [sentence]


def test_only_the_false_sentences_are_named():
    answer = "It takes 243 ms. It scores 12 points. Good.\n\n1. It has 9 errors.\n2. Mend the links."
    assert unconfirmed(answer, OBSERVED) == ["It scores 12 points.", "It has 9 errors."]


@given(st.integers(1, 20_000))
def test_rounding_and_units_do_not_matter_but_size_does(ms):
    observed = [f"It responds in {ms} ms."]
    for said in f"{ms:,} ms", f"{ms / 1000:.2f} seconds", f"{ms / 1000:.1f} giây".replace(".", ","), f"{ms}毫秒":
        assert unconfirmed(f"Response: {said}", observed) == []
    assert unconfirmed(f"It responds in {ms * 2 + 1} ms.", observed)


@given(
    st.lists(st.sampled_from([*"0123456789.,/% 个三", "ms", " of ", " links", "score ", "\n", "٣", "²"])).map("".join)
)
def test_any_answer_can_be_vetted(answer):
    assert all(sentence in answer for sentence in unconfirmed(answer, OBSERVED))
