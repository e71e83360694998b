from playwright.sync_api import expect


def say(page, text, reply):
    box = page.get_by_test_id("stChatInputTextArea")
    box.fill(text)
    box.press("Enter")
    expect(page.locator(".order-chat .bot").first).to_contain_text(reply)


def test_an_order_made_in_chat_is_in_the_database_after_a_restart(app, page):
    page.goto(f"{app.url}/order_bot")
    say(page, "2 pizzas and a tea", "Milk tea ($3.50) or Iced tea ($1.50)")
    expect(page.locator(".order-card")).to_contain_text("2 × Pizza")
    say(page, "<b>who</b> is ![this](that.png)?", "only help with food")
    expect(page.locator(".order-chat .customer").first).to_have_text("<b>who</b> is ![this](that.png)?")
    say(page, "iced tea, to 14 Larkmoor Road at 7pm", "Shall I place it?")

    page.reload()
    page.get_by_role("button", name="Confirm order").dblclick()
    expect(page.locator(".order-card")).to_contain_text("Order #1")

    app.restart()
    page.reload()
    expect(page.locator(".order-chat")).to_contain_text("Order #1 is placed")
    page.get_by_role("tab", name="Kitchen").click()
    expect(page.get_by_text("2 × Pizza, 1 × Iced tea").first).to_be_visible()
    expect(page.get_by_role("button", name="Start preparing")).to_have_count(1)
    page.get_by_role("button", name="Start preparing").click()
    expect(page.get_by_role("button", name="Mark delivered")).to_be_visible()
    page.get_by_role("tab", name="Chat").click()
    say(page, "cancel my order", "already being prepared")

    page.get_by_role("combobox", name="Demo sign-in").fill("Nora")
    page.keyboard.press("Enter")
    expect(page.locator(".order-chat")).to_contain_text("Hello, Nora!")
    say(page, "show my orders", "You have no orders yet.")


def test_a_new_company_uploads_a_menu_and_the_bot_follows(app, page, company):
    page.goto(f"{app.url}/order_bot?company={company.id}")
    page.get_by_role("button", name="Add a menu").click()
    sheet = {"name": "menu.csv", "mimeType": "text/csv", "buffer": "Tên món;Giá\nBún chả;45k\nChè;15.000đ".encode()}
    page.locator("input[type=file]").set_input_files(sheet)
    expect(page.get_by_text("The menu now has 2 dishes, priced in VND.")).to_be_visible()
    page.get_by_role("tab", name="Chat").click()
    page.get_by_text("A whole order").click()
    expect(page.locator(".order-card")).to_contain_text("₫135,000")
