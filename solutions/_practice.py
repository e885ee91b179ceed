# %% [markdown]
# # Practice
#
# A lesson has each exercise once. Here the questions never run out: each comes with a new story and new numbers. You can
#
# - **draw one question**, on a topic of your choice or on your weakest;
# - **close a lesson** with five questions on it;
# - **sit a timed mock**, which is marked only at the end;
# - **see how ready you are** for a test, topic by topic.
#
# Run the folded setup cell below first, and again after every restart. It gives you `np`, `pd`, `plt` and `LinearRegression`. Then go to whichever part you want.

# %% [markdown]
# ## One question
#
# `draw()` picks the weakest of the topics that you have begun. To choose, name a topic or a lesson, as in `draw("errors")` or `draw(3)`.

# %%
topics()

# %%
draw()

# %% [markdown]
# Put your answer in `answer`, on as many lines as you like. A question's data is in `table`. Then run the check. For a new question, run `draw()` again.

# %%
answer = ...

# %%
check()

# %% [markdown]
# If you are stuck, run `hint()` in a new cell, and after that `solution()`.

# %% [markdown]
# ## Close a lesson
#
# Replace the dots with the number of the lesson that you have just finished. Each run of this cell shows the next of five questions, and a skipped one comes round again. After the fifth, it says how you did.

# %%
close_lesson(...)

# %%
answer = ...

# %%
check()

# %% [markdown]
# ## Sit a mock
#
# Replace the dots with the time that you allow yourself, and the clock starts. Four minutes a question is a fair pace. `topics` takes names or lessons: `range(1, 6)` is lessons 1 to 5.
#
# Each run of this cell shows the next question, and a skipped one comes round again. There are no hints, and the check only records your answer. Once all are answered, or the time is up, the cell gives your score and a review. To stop sooner, run `finish()` in a new cell.

# %%
mock(minutes=..., questions=10, topics=range(1, 14))

# %%
answer = ...

# %%
check()

# %% [markdown]
# ## How ready are you?
#
# A test gives you one try and no hints. So this chart counts a question as right only if your first try was right, with no hint before it. A typing error is not a try. In a mock, a question that you saw and left is a miss.
#
# It uses your last 8 questions in each topic, from the last 45 days. A topic is ready when you have answered at least 4 of them, and three in four were right. So few questions give only a rough guide.

# %%
readiness()

# %% [markdown]
# ## Keep your history
#
# Your history is the file `practice_history.jsonl`, beside this notebook. It is sent nowhere. To start afresh, delete it and restart Python.
#
# **Colab** deletes its files when a session ends. To keep yours in Google Drive, put this in a new cell under the setup cell, and run it in every session:
#
# ```python
# from google.colab import drive
#
# drive.mount("/content/drive")
# keep_history("/content/drive/MyDrive")
# ```
#
# In **Kaggle**, open Session options and set Persistence to "Files only".
